package fuelgauge.runtime;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StreamTokenizer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the library's module holds. A program can use the rest of the library too, but that is then compiled with it,
 * and its classes are initialized on its time. So this names what is both common and large.
 */
final class CommonLibrary {
    private CommonLibrary() {}

    /** It is compiled and never run. */
    static void all(String text) throws IOException, InterruptedException {
        inputAndOutput(text);
        strings(text);
        numbers(text);
        collections(new ArrayList<>(), new HashMap<>());
        streams(List.of(text), new int[0]);
        Thread thread = new Thread(null, () -> System.exit(0), text, 0);
        thread.start();
        thread.join();
        // Reflection makes an array of a primitive type only if its class is there.
        use(new boolean[0], new char[0], new short[0], new long[0], new float[0], new double[0]);
    }

    /** It is run before the snapshot, so that no program pays for what the library works out on first use. */
    static void fillCaches() {
        for (Locale locale : List.of(Locale.ROOT, Locale.ENGLISH, Locale.US)) {
            use(String.format(locale, "%,.2f %s %d%n", 0.5, locale, 1));
        }
        use(new Scanner("1 2.5").nextInt());
    }

    private static void use(Object... values) {
        System.identityHashCode(values);
    }

    private static void inputAndOutput(String text) throws IOException {
        try (Scanner in = new Scanner(System.in); PrintWriter out = new PrintWriter(System.out)) {
            use(in.nextInt(), in.nextLong(), in.nextDouble(), in.next(), in.nextLine(), in.nextBigInteger());
            use(in.hasNext(), in.hasNextInt(), in.hasNextLine(), in.hasNextDouble(), in.useLocale(Locale.US));
            out.printf(text).println(text);
            out.println(0.5);
            System.out.printf(text).println(text);
        }
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
                BufferedWriter out = new BufferedWriter(new OutputStreamWriter(System.out))) {
            out.write(new StringTokenizer(in.readLine()).nextToken() + new StreamTokenizer(in).nextToken());
        }
        use(new Scanner(new File(text)), new FileReader(text), new FileWriter(text), new PrintWriter(text));
        use(new DataInputStream(System.in).read(new byte[0]), IO.readln(), new DecimalFormat(text).format(0.5));
    }

    private static void strings(String text) {
        use(text.split(text), text.replaceAll(text, text), text.matches(text), text.replace(text, text), text.strip());
        use(text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT), text.compareToIgnoreCase(text), text.trim());
        use(text.toCharArray(), text.repeat(2), String.join(text, List.of()), text.chars(),
                text.equalsIgnoreCase(text));
        use(new StringBuilder(text).append(0.5).append(0.5f).append(1L).insert(0, text).reverse().deleteCharAt(0));
    }

    private static void numbers(String text) {
        double real = Double.parseDouble(text) + Long.parseLong(text) + new Random().nextInt(2) + Math.random();
        use(Math.pow(real, real), Math.exp(real), Math.log(real), Math.log10(real), Math.hypot(real, real));
        use(Math.sin(real), Math.cos(real), Math.tan(real), Math.asin(real), Math.acos(real), Math.atan2(real, real));
        BigInteger big = new BigInteger(text);
        use(big.add(big).subtract(big).multiply(big).divide(big).mod(big).pow(2).gcd(big).modPow(big, big)
                .modInverse(big));
        BigDecimal exact = new BigDecimal(text);
        use(exact.add(exact).subtract(exact).multiply(exact).divide(exact, 2, RoundingMode.HALF_UP).toPlainString());
        use(exact.divide(exact, MathContext.DECIMAL64).setScale(2, RoundingMode.HALF_UP).doubleValue());
    }

    private static void collections(List<Integer> list, Map<Integer, Integer> map) {
        use(new LinkedList<>(list), new ArrayDeque<>(list), new HashSet<>(list), new LinkedHashSet<>(list),
                Set.of(1, 2, 3));
        use(new LinkedHashMap<>(map), new TreeSet<>(list).floor(0), new TreeMap<>(map).ceilingEntry(0), Map.of(1, 2));
        use(new PriorityQueue<>(list).poll(), list.get(0), list.set(0, 0), list.remove(0), Arrays.asList(1, 2));
        use(map.put(0, map.getOrDefault(0, map.remove(0))), map.containsKey(0), map.keySet(), map.values());
        use(map.merge(0, 0, Integer::sum), map.computeIfAbsent(0, Function.identity()), map.entrySet());
        Collection<Integer> any = list;
        use(any.add(0), any.addAll(any), any.contains(0), any.remove(0), any.toArray(new Integer[0]));
        list.sort(Comparator.<Integer>comparingInt(value -> value).thenComparing(Collections.reverseOrder()));
        Arrays.sort(new int[0]);
        Arrays.sort(new long[0]);
        Arrays.sort(new double[0]);
        Arrays.sort(new char[0]);
    }

    private static void streams(List<String> words, int[] numbers) {
        use(words.stream().filter(String::isEmpty).map(String::trim).sorted().distinct().collect(Collectors.toList()));
        use(words.stream().collect(Collectors.groupingBy(String::length, Collectors.joining())),
                words.stream().toList());
        use(words.stream().mapToInt(Integer::parseInt).toArray(), words.stream().mapToLong(Long::parseLong).sum());
        use(Arrays.stream(numbers).max(), Arrays.stream(numbers).sum(), IntStream.range(0, 1).boxed().count());
    }
}
