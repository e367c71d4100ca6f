// What everyday programs do. All of it must work offline.

import java.util.logging.Logger;

sealed interface Shape permits Dot {}
record Dot(int size) implements Shape, Serializable {}

void main() throws Exception {
    IO.println(LocalDate.now().getYear() > 2000 && new Date().toString().length() > 20);
    var meeting = ZonedDateTime.of(2025, 3, 30, 12, 0, 0, 0, ZoneId.of("Europe/Paris"));
    IO.println(meeting.withZoneSameInstant(ZoneId.of("Asia/Tokyo")).format(DateTimeFormatter.ofPattern("EEEE d MMMM HH:mm zzz")));
    IO.println(meeting.format(DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(Locale.FRANCE)));
    IO.println(new SimpleDateFormat("yyyy").format(new GregorianCalendar(2020, 5, 1).getTime()));

    IO.println(NumberFormat.getCurrencyInstance(Locale.US).format(1234.5) + NumberFormat.getPercentInstance().format(0.25));
    IO.println(NumberFormat.getInstance(Locale.GERMANY).format(1234.5) + new DecimalFormat(" #,##0.00").format(9876.5));
    IO.println(MessageFormat.format("{0} {1}", "x", 1000) + String.format(" %,d %.2f", 1_000_000, Math.PI));

    Path file = Files.writeString(Files.createTempDirectory("errands").resolve("a.txt"), "3 four\n");
    try (var scanner = new Scanner(file.toFile()); var files = Files.walk(file.getParent())) {
        IO.println(scanner.nextInt() + scanner.next().replaceAll("\\p{L}$", "!") + files.count());
    }
    try (var zip = FileSystems.newFileSystem(Path.of("a.zip"), Map.of("create", "true"))) {
        Files.copy(file, zip.getPath("a.txt"));
    }
    var bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject(new Dot(2));
    var shape = (Shape) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    IO.println(switch (shape) { case Dot(int size) -> size; });

    IO.println(Stream.of("b", "a", "b").parallel().collect(Collectors.groupingBy(word -> word, Collectors.counting())));
    IO.println(UUID.randomUUID().version() + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(), 0, 2));
    try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
        IO.println(CompletableFuture.supplyAsync(() -> Normalizer.normalize("é", Normalizer.Form.NFD).length(), pool).get());
    }
    Logger.getGlobal().info("logged");
}
