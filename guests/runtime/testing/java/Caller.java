package fuelgauge.testing;

import fuelgauge.Regions;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Calls a method on the JSON array of arguments that is on standard input. The host writes it without white space. */
public final class Caller {
    private final String input;
    private int position;

    private Caller(String input) { this.input = input; }

    public static String call(String className, String name, String token) throws Throwable {
        List<?> given = (List<?>) new Caller(new String(System.in.readAllBytes(), StandardCharsets.UTF_8)).read();
        Class<?> type = Class.forName(className);
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == given.size()) {
                return json(measure(type, method, given, token));
            }
        }
        throw new AssertionError(className + " has no method " + name + " with " + given.size() + " parameters");
    }

    private static Object measure(Class<?> type, Method method, List<?> given, String token) throws Throwable {
        Object[] arguments = new Object[given.size()];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = Values.converted(given.get(index), method.getParameterTypes()[index]);
        }
        Object receiver = null;
        if (!Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        method.setAccessible(true);
        Regions.begin(token);
        Object result = method.invoke(receiver, arguments);
        Regions.end(token);
        return result;
    }

    private boolean takes(String text) {
        boolean isThere = input.startsWith(text, position);
        position += isThere ? text.length() : 0;
        return isThere;
    }

    private Object read() {
        if (takes("[")) {
            List<Object> items = new ArrayList<>();
            for (; !takes("]"); takes(",")) {
                items.add(read());
            }
            return items;
        }
        if (takes("{")) {
            Map<Object, Object> entries = new HashMap<>();
            for (; !takes("}"); takes(",")) {
                Object key = read();
                takes(":");
                entries.put(key, read());
            }
            return entries;
        }
        return takes("\"") ? readText() : readWord();
    }

    private String readText() {
        var text = new StringBuilder();
        while (!takes("\"")) {
            if (takes("\\u")) {
                text.append((char) Integer.parseInt(input, position, position += 4, 16));
            } else if (takes("\\")) {
                text.append("\b\f\n\r\t\"\\".charAt("bfnrt\"\\".indexOf(input.charAt(position++))));
            } else {
                text.append(input.charAt(position++));
            }
        }
        return text.toString();
    }

    /** The types of a list's elements are not known at run time, so a number gets the smallest usual one. */
    private Object readWord() {
        int start = position;
        while (",]}".indexOf(input.charAt(position)) < 0) {
            position++;
        }
        String word = input.substring(start, position);
        if (Character.isLetter(word.charAt(0))) {
            return word.equals("null") ? null : Boolean.valueOf(word);
        }
        if (word.contains(".") || word.contains("e")) {
            return Double.valueOf(word);
        }
        long number = Long.parseLong(word);
        return number == (int) number ? (Object) (int) number : (Object) number;
    }

    private static String json(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return String.valueOf(value);
        }
        if (value instanceof Map<?, ?> map) {
            var entries = new StringJoiner(",", "{", "}");
            map.forEach((key, item) -> entries.add(json(String.valueOf(key)) + ":" + json(item)));
            return entries.toString();
        }
        if (value instanceof Iterable || value.getClass().isArray()) {
            var items = new StringJoiner(",", "[", "]");
            Checks.elements(value).forEach(item -> items.add(json(item)));
            return items.toString();
        }
        var text = new StringBuilder("\"");
        for (char letter : value.toString().toCharArray()) {
            text.append(
                    letter < ' ' || letter == '"' || letter == '\\' ? String.format("\\u%04x", (int) letter) : letter);
        }
        return text.append('"').toString();
    }
}
