// Time-zone rules, clocks, and formatting in the locales that java.base holds.
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;

public class TimeZones {
    public static void main(String[] args) {
        var night = ZonedDateTime.of(2021, 3, 28, 1, 30, 0, 0, ZoneId.of("Europe/Paris"));
        System.out.println(night.plusHours(1));
        System.out.println(night.withZoneSameInstant(ZoneId.of("Asia/Kathmandu")));
        System.out.println(TimeZone.getTimeZone("America/New_York").getOffset(1_600_000_000_000L));
        System.out.println(night.format(DateTimeFormatter.ofPattern("EEEE d MMMM yyyy", Locale.US)));
        System.out.println(String.format(Locale.US, "%,.2f %e", 1234567.891, 0.00012));
        System.out.println("title".toUpperCase(Locale.of("tr")));
        System.out.println(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000);
        System.out.println(LocalDate.now().getYear() >= 2025);
    }
}
