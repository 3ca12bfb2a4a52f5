package fuelgauge.testing;

import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;

/** Runs one test of JUnit 4 or 5, with what comes before and after it. */
public final class Runner {
    private Runner() {}

    /** The arguments are the file, the class, the method, and which share of how many to take of its parameters. */
    public static String run(String[] arguments) throws Throwable {
        Class<?> type = Class.forName(arguments[1]);
        Method test = methodNamed(type, arguments[2]);
        List<Object[]> sets = Parameters.of(type, test);
        RepeatedTest repeated = test.getAnnotation(RepeatedTest.class);
        boolean isFirst = true;
        List<Object> instances = List.of();
        for (int index = Integer.parseInt(arguments[3]); index < sets.size(); index += Integer.parseInt(arguments[4])) {
            for (int round = 0; round < (repeated == null ? 1 : repeated.value()); round++) {
                if (isFirst) {
                    callStatic(type, BeforeAll.class, org.junit.BeforeClass.class);
                }
                instances = instancesOf(type);
                runOnce(instances, test, sets.get(index), isFirst);
                isFirst = false;
            }
        }
        Checks.expect(!isFirst, "parameters for the test", "none", null);
        callMarked(instances.reversed(), AfterAll.class, org.junit.AfterClass.class);
        return "";
    }

    private static Method methodNamed(Class<?> type, String name) throws NoSuchMethodException {
        for (Method method : methodsOf(type).reversed()) {
            boolean canBeTest =
                    method.getParameterCount() == 0 || method.getAnnotation(ParameterizedTest.class) != null;
            if (method.getName().equals(name) && canBeTest) {
                return method;
            }
        }
        throw new NoSuchMethodException(name);
    }

    /** Those of a superclass come first, unless they are overridden. */
    private static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = type == Object.class ? new ArrayList<>() : methodsOf(type.getSuperclass());
        for (Method own : type == Object.class ? new Method[0] : type.getDeclaredMethods()) {
            methods.removeIf(it -> it.getDeclaringClass() != type && it.getName().equals(own.getName()));
            own.setAccessible(true);
            methods.add(own);
        }
        return methods;
    }

    private static boolean isInner(Class<?> type) {
        return type.getName().contains("$") && !Modifier.isStatic(type.getModifiers());
    }

    private static Class<?> outerOf(Class<?> type) throws ClassNotFoundException {
        return Class.forName(type.getName().substring(0, type.getName().lastIndexOf('$')));
    }

    /** An instance of the class, after one of each class around it. */
    static List<Object> instancesOf(Class<?> type) throws ReflectiveOperationException {
        List<Object> instances = isInner(type) ? instancesOf(outerOf(type)) : new ArrayList<>();
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        instances.add(isInner(type) ? constructor.newInstance(instances.getLast()) : constructor.newInstance());
        return instances;
    }

    private static void callStatic(Class<?> type, Class<? extends Annotation> mark, Class<? extends Annotation> older)
            throws ReflectiveOperationException {
        if (isInner(type)) {
            callStatic(outerOf(type), mark, older);
        }
        for (Method method : methodsOf(type)) {
            if (Modifier.isStatic(method.getModifiers()) && isMarked(method, mark, older)) {
                method.invoke(null);
            }
        }
    }

    private static void callMarked(List<Object> instances, Class<? extends Annotation> mark,
            Class<? extends Annotation> older) throws ReflectiveOperationException {
        for (Object instance : instances) {
            List<Method> methods = methodsOf(instance.getClass());
            for (Method method : mark == AfterEach.class ? methods.reversed() : methods) {
                boolean hasRun = mark == BeforeAll.class && Modifier.isStatic(method.getModifiers());
                if (isMarked(method, mark, older) && !hasRun) {
                    method.invoke(instance);
                }
            }
        }
    }

    private static boolean isMarked(
            Method method, Class<? extends Annotation> mark, Class<? extends Annotation> older) {
        return method.getAnnotation(mark) != null || method.getAnnotation(older) != null;
    }

    private static void runOnce(List<Object> instances, Method test, Object[] parameters, boolean isFirst)
            throws Throwable {
        if (isFirst) {
            callMarked(instances, BeforeAll.class, org.junit.BeforeClass.class);
        }
        callMarked(instances, BeforeEach.class, org.junit.Before.class);
        Checks.Action call = () -> test.invoke(instances.getLast(), parameters);
        org.junit.Test older = test.getAnnotation(org.junit.Test.class);
        boolean expectsException = older != null && older.expected() != org.junit.Test.None.class;
        Checks.within(timeoutOf(test, older),
                expectsException ? () -> Checks.throwsA(older.expected(), call, null) : call, null);
        callMarked(instances.reversed(), AfterEach.class, org.junit.After.class);
    }

    private static long timeoutOf(Method test, org.junit.Test older) {
        Timeout own = test.getAnnotation(Timeout.class);
        Timeout timeout = own != null ? own : test.getDeclaringClass().getAnnotation(Timeout.class);
        if (timeout != null) {
            return timeout.unit().toNanos(timeout.value());
        }
        return older != null && older.timeout() > 0 ? older.timeout() * 1_000_000 : Long.MAX_VALUE;
    }
}
