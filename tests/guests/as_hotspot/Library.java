import java.io.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.*;

/** A walk through the parts of the class library that courses teach. */
public class Library {
    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void collections() {
        List<String> words = List.of("pear fig apple kiwi plum fig cherry lime date".split(" "));
        Map<Object, Integer> mixed = new HashMap<>();
        for (int key = 0; key < 40; key++) {
            mixed.put(key % 2 == 0 ? (Object) (key * 1024L) : List.of(key, "x"), key);
        }
        show(new HashSet<>(words), new TreeSet<>(words).descendingSet(), new PriorityQueue<>(words), mixed,
                words.reversed());
        show(new Hashtable<>(Map.of(1, 2)), new Vector<>(words), EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY));
        List<String> shuffled = new LinkedList<>(words);
        Collections.shuffle(shuffled, new Random(3));
        BitSet bits = new BitSet();
        bits.set(3, 70);
        bits.flip(5, 68);
        show(shuffled, bits, new WeakHashMap<>(Map.of("a", 1)), new IdentityHashMap<>(Map.of(1, 2)),
                new java.awt.Point(1, 2));
        show(words.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting())));
        show(words.stream().sorted(Comparator.comparingLong(String::length).thenComparing(Comparator.reverseOrder()))
                .toList());
        show(IntStream.rangeClosed(1, 1000).parallel().mapToDouble(Math::sqrt).map(Math::floor).summaryStatistics());
        show(Stream.iterate(1L, it -> 3 * it).skip(2).limit(7).gather(Gatherers.windowFixed(3)).flatMap(List::stream)
                .toList());
        int[] many = new Random(5).ints(20_000).toArray();
        Arrays.parallelSort(many);
        show(many[10_000], Arrays.mismatch(many, many.clone()), UUID.fromString("1-2-3-4-5"),
                UUID.randomUUID().version());
    }

    static void text() throws Exception {
        show("Straße İ".toUpperCase(), "ÀΣ".toLowerCase(), " a\tb ".strip().split("\\s+"), "a\nb".lines().count());
        show(Pattern.compile("(?<word>\\p{L}+)(\\d*)").matcher("über12 x").replaceAll("$2${word}"),
                Character.getType('€'));
        show(Normalizer.normalize("é", Normalizer.Form.NFD).length(), "é€😀".getBytes(StandardCharsets.UTF_16),
                "é".getBytes("ISO-8859-1"));
        show(Base64.getEncoder().encodeToString("fuel".getBytes()),
                HexFormat.of().formatHex(ByteBuffer.allocate(8).putDouble(1).array()));
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            show(HexFormat.of().formatHex(java.security.MessageDigest.getInstance(algorithm).digest(new byte[200])));
        }
        show(new DecimalFormat("#,##0.00").format(12345.675), NumberFormat.getCurrencyInstance(Locale.US).format(-3.5));
        show(String.format(Locale.GERMANY, "%,.2f", 1234.5), NumberFormat.getPercentInstance().format(0.25));
        show(MessageFormat.format("{0} has {1,number,integer}", "it", 1234),
                NumberFormat.getInstance(Locale.FRANCE).parse("1,5"));
        Scanner in = new Scanner("3 -4.5e1 true\nrest of line\n1,2").useLocale(Locale.US);
        show(in.nextInt(), in.nextDouble(), in.nextBoolean(), in.nextLine(), in.nextLine(),
                in.useDelimiter(",").tokens().toList());
    }

    /** Plain tokens take a short cut, so every kind is read after every other, across the ends of the buffer. */
    static void scanning() {
        String[] tokens = "7 -0 +5 007 - -. 1. .5 2.50 1.2.3 1,234 1e3 x é 2147483647 2147483648 -2147483648 9223372036854775808".split(" ");
        String[] gaps = {" ", "\n", "\r\n", "\t ", "\u2003", "\f"};
        Random random = new Random(2);
        StringBuilder input = new StringBuilder();
        random.ints(6000, 0, 1 << 20)
                .forEach(it -> input.append(tokens[it % tokens.length]).append(gaps[it / 99 % gaps.length]));
        Scanner in = new Scanner(input.toString());
        while (in.hasNext()) {
            try {
                in.useLocale(random.nextInt(9) == 0 ? Locale.GERMANY : Locale.US)
                        .useRadix(random.nextInt(9) == 0 ? 16 : 10);
                Object value = switch (random.nextInt(8)) {
                    case 0 -> in.nextInt();
                    case 1 -> in.nextLong();
                    case 2 -> in.nextDouble();
                    case 3 -> in.hasNextInt() ? in.nextInt() : "no int";
                    case 4 -> in.hasNextInt() && in.hasNextLong() ? in.next() : "no long";
                    case 5 -> in.next() + in.match().group() + in.match().start();
                    case 6 -> in.nextInt() + in.match().group(5);
                    default -> in.nextLine();
                };
                show(value);
            } catch (InputMismatchException mismatch) {
                show(mismatch.getMessage());
            }
        }
    }

    static void time() throws Exception {
        LocalDate day = LocalDate.parse("2024-02-29");
        show(day.plusYears(1), day.getDayOfWeek(), ChronoUnit.DAYS.between(day, LocalDate.of(2030, 1, 1)),
                Duration.ofSeconds(4000));
        show(day.format(DateTimeFormatter.ofPattern("EEEE, d MMM yyyy", Locale.US)),
                day.get(WeekFields.ISO.weekOfYear()));
        show(day.atTime(12, 30).atZone(ZoneId.of("Europe/Berlin")).plusMonths(2).toInstant(),
                Period.between(day, day.plusDays(400)));
        show(LocalTime.parse("07:05 PM", DateTimeFormatter.ofPattern("hh:mm a", Locale.US)),
                day.with(TemporalAdjusters.firstDayOfNextMonth()));
        Calendar calendar = new GregorianCalendar(2001, Calendar.MARCH, 4);
        calendar.add(Calendar.DATE, 100);
        show(new SimpleDateFormat("yyyy-MM-dd EEE").format(calendar.getTime()), new Date(0),
                String.format("%tF %<tB", calendar));
        show(LocalDate.now().getYear() > 1990, Instant.now().isAfter(Instant.EPOCH));
    }

    static void files() throws IOException {
        try (PrintWriter out = new PrintWriter(new FileWriter("notes.txt"))) {
            out.println("één");
            out.printf("%d%n", 2);
        }
        Path folder = Files.createDirectories(Path.of("deep", "er"));
        Files.writeString(folder.resolve("a.txt"), "first\n");
        Files.write(folder.resolve("a.txt"), List.of("second"), StandardOpenOption.APPEND);
        Files.copy(Path.of("notes.txt"), folder.resolve("b.txt"));
        Files.move(folder.resolve("b.txt"), folder.resolve("c.txt"));
        try (Stream<Path> all = Files.walk(Path.of("deep"));
                Stream<String> lines = Files.lines(folder.resolve("c.txt"))) {
            show(all.sorted().toList(), lines.toList(), Files.readAllLines(folder.resolve("a.txt")),
                    Files.size(folder.resolve("a.txt")));
        }
        try (RandomAccessFile file = new RandomAccessFile("data.bin", "rw");
                Scanner in = new Scanner(new File("notes.txt"))) {
            file.writeLong(-2);
            file.writeUTF("ü");
            file.seek(4);
            show(file.readInt(), file.readUTF(), file.length(), in.next(), in.nextInt(), in.hasNext());
        }
        show(new File("deep").list(), new File("data.bin").delete(), new File("data.bin").exists(),
                Files.isDirectory(folder));
        try {
            new FileReader("missing.txt").close();
        } catch (FileNotFoundException exception) {
            show(exception);
        }
        try {
            Files.readString(Path.of("missing.txt"));
        } catch (NoSuchFileException exception) {
            show(exception);
        }
    }

    public static void main(String[] arguments) throws Exception {
        collections();
        text();
        scanning();
        time();
        files();
    }
}
