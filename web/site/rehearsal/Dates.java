// Dates, times and money.

import java.math.*;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;

public class Dates {
    public static void main(String[] args) {
        LocalDateTime now = LocalDateTime.now();
        System.out.println(now.format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm")) + Duration.between(now, now.plusHours(1)));
        System.out.println(Period.between(LocalDate.parse("2001-02-03"), now.toLocalDate()) + " " + now.getDayOfWeek());
        BigDecimal price = new BigDecimal("9.99").divide(BigDecimal.TWO, 2, RoundingMode.HALF_UP);
        System.out.println(new DecimalFormat("0.00").format(price) + NumberFormat.getCurrencyInstance().format(2.5));
    }
}
