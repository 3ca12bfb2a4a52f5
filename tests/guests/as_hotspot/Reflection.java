import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What a test runner does: it finds annotated methods, makes an instance and calls them. */
public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Check {
        String name() default "unnamed";

        int[] points() default {1};

        Class<? extends Throwable> expected() default Error.class;

        ElementType kind() default ElementType.METHOD;
    }

    record Pair(int first, String second) {}

    @Check(name = "suite")
    static class Suite {
        static long created;
        private double scale = 1.5;

        Suite() {
            created++;
        }

        @Check
        public int passes() {
            return 3;
        }

        @Check(name = "throws", points = {2, 3}, expected = ArithmeticException.class)
        private void fails() {
            System.out.println(1 / (int) (scale - 1.5));
        }

        static String helper(long count, char letter, int... rest) {
            return count + " " + letter + rest.length;
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> type = Class.forName("Reflection$Suite");
        Object suite = type.getDeclaredConstructor().newInstance();
        Method[] methods = type.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            Check check = method.getAnnotation(Check.class);
            show(method.getName(), Modifier.toString(method.getModifiers() & 15), method.getReturnType(),
                    method.getParameterTypes());
            if (check != null) {
                method.setAccessible(true);
                try {
                    show(check.name(), check.points(), check.kind(), method.invoke(suite));
                } catch (InvocationTargetException exception) {
                    show(check.name(), check.points(), check.expected().isInstance(exception.getCause()));
                }
            }
        }
        show(type.getDeclaredMethod("helper", long.class, char.class, int[].class).invoke(null, 4, 'c', new int[2]));
        Field scale = type.getDeclaredField("scale");
        scale.setAccessible(true);
        scale.set(suite, 4);
        show(scale, scale.get(suite), type.getDeclaredField("created").get(null),
                type.getAnnotation(Check.class).name());
        show(Pair.class.getRecordComponents(),
                Pair.class.getRecordComponents()[1].getAccessor().invoke(new Pair(1, "b")));
        show(type.getSimpleName(), type.getCanonicalName(), type.getSuperclass(), int[][].class,
                Array.newInstance(type, 2, 1));
        try {
            type.getMethod("fails");
        } catch (NoSuchMethodException exception) {
            show(exception);
        }
    }
}
