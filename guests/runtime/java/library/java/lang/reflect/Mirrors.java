package java.lang.reflect;

import fuelgauge.runtime.ArrayOperations;
import fuelgauge.runtime.Boxes;
import fuelgauge.runtime.Members;
import fuelgauge.runtime.Memory;
import fuelgauge.runtime.Replacement;
import fuelgauge.runtime.Types;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Makes the objects of reflection from what the compiler described. Access is never checked, and generics are erased.
 */
public final class Mirrors {
    private Mirrors() {}

    /** The class's own members, or the public ones of it and of its supertypes. */
    private static List<Members.Entry> entries(Class<?> type, int word, boolean arePublic) {
        Set<Class<?>> owners = new LinkedHashSet<>(List.of(type));
        if (arePublic) {
            addSupertypes(type, owners);
        }
        List<Members.Entry> entries = new ArrayList<>();
        for (Class<?> owner : owners) {
            // The library's fields are not described, and few are public.
            if (owner == type || word == Types.DESCRIBE_METHODS || Types.word(owner, word) != 0) {
                entries.addAll(Members.of(owner, word).entries);
            }
        }
        entries.removeIf(entry -> arePublic && !Modifier.isPublic(entry.modifiers()));
        return entries;
    }

    private static void addSupertypes(Class<?> type, Set<Class<?>> all) {
        if (type.getSuperclass() != null && all.add(type.getSuperclass())) {
            addSupertypes(type.getSuperclass(), all);
        }
        for (Class<?> direct : type.getInterfaces()) {
            all.add(direct);
            addSupertypes(direct, all);
        }
    }

    public static List<Field> fields(Class<?> type, boolean arePublic) {
        List<Field> fields = new ArrayList<>();
        for (Members.Entry entry : entries(type, Types.DESCRIBE_FIELDS, arePublic)) {
            fields.add((Field) (Object) new FieldPatch(entry));
        }
        return fields;
    }

    public static List<Method> methods(Class<?> type, boolean arePublic) {
        List<Method> methods = new ArrayList<>();
        Set<List<Object>> signatures = new LinkedHashSet<>();
        for (Members.Entry entry : entries(type, Types.DESCRIBE_METHODS, arePublic)) {
            boolean isInherited = entry.owner() == type || !entry.owner().isInterface()
                    || !Modifier.isStatic(entry.modifiers());
            if (isInherited && !entry.name().equals("<init>")
                    && signatures.add(List.of(entry.name(), entry.type(), List.of(entry.parameters())))) {
                methods.add((Method) (Object) new MethodPatch(entry));
            }
        }
        return methods;
    }

    public static List<Constructor<?>> constructors(Class<?> type, boolean arePublic) {
        List<Constructor<?>> constructors = new ArrayList<>();
        for (Members.Entry entry : entries(type, Types.DESCRIBE_METHODS, false)) {
            if (entry.name().equals("<init>") && (!arePublic || Modifier.isPublic(entry.modifiers()))) {
                constructors.add((Constructor<?>) (Object) new ConstructorPatch(entry));
            }
        }
        return constructors;
    }

    public static RecordComponent[] components(Class<?> type) {
        List<Object> components = new ArrayList<>();
        for (Members.Entry entry : entries(type, Types.DESCRIBE_FIELDS, false)) {
            if (!Modifier.isStatic(entry.modifiers())) {
                components.add(new RecordComponentPatch(entry));
            }
        }
        return components.toArray(new RecordComponent[0]);
    }

    public static Field findField(List<Field> fields, String name) throws NoSuchFieldException {
        for (Field field : fields) {
            if (field.getName().equals(name)) {
                return field;
            }
        }
        throw new NoSuchFieldException(name);
    }

    public static <T extends Executable> T find(List<T> all, Class<?> owner, String name, Class<?>[] parameters)
            throws NoSuchMethodException {
        Class<?>[] wanted = parameters == null ? new Class<?>[0] : parameters;
        for (T candidate : all) {
            Members.Entry entry = entryOf(candidate);
            if (entry.name().equals(name) && Arrays.equals(entry.parameters(), wanted)) {
                return candidate;
            }
        }
        throw new NoSuchMethodException(owner.getName() + "." + name + parameterList(wanted));
    }

    public static Members.Entry entryOf(Object mirror) {
        return ((AccessibleObjectPatch) mirror).entry;
    }

    public static Annotation findAnnotation(Annotation[] all, Class<?> type) {
        for (Annotation annotation : all) {
            if (annotation.annotationType() == type) {
                return annotation;
            }
        }
        return null;
    }

    static String parameterList(Class<?>[] parameters) {
        StringJoiner list = new StringJoiner(",", "(", ")");
        for (Class<?> parameter : parameters) {
            list.add(parameter.getTypeName());
        }
        return list.toString();
    }
}

@Replacement
class AccessibleObjectPatch {
    final Members.Entry entry;

    AccessibleObjectPatch(Members.Entry entry) {
        this.entry = entry;
    }

    void setAccessible(boolean flag) {}

    final boolean trySetAccessible() {
        return true;
    }

    Annotation[] getDeclaredAnnotations() {
        return entry.annotations().toArray(new Annotation[0]);
    }

    Annotation[] getAnnotations() {
        return getDeclaredAnnotations();
    }

    Annotation getAnnotation(Class<?> type) {
        return Mirrors.findAnnotation(getDeclaredAnnotations(), type);
    }

    Annotation getDeclaredAnnotation(Class<?> type) {
        return getAnnotation(type);
    }

    boolean isAnnotationPresent(Class<?> type) {
        return getAnnotation(type) != null;
    }

    String getName() {
        return entry.name().equals("<init>") ? entry.owner().getName() : entry.name();
    }

    Class<?> getDeclaringClass() {
        return entry.owner();
    }

    int getModifiers() {
        return entry.modifiers();
    }

    boolean isSynthetic() {
        return (entry.modifiers() & 0x1000) != 0;
    }

    /** The object that holds the member, which is null for a static one. */
    final Object checked(Object holder) {
        if (Modifier.isStatic(entry.modifiers()) || entry.name().equals("<init>")) {
            Types.ensureInitialized(entry.owner());
            return null;
        }
        if (!entry.owner().isInstance(Objects.requireNonNull(holder))) {
            throw new IllegalArgumentException("object of type " + holder.getClass().getName()
                    + " is not an instance of " + entry.owner().getName());
        }
        return holder;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof AccessibleObjectPatch that && getClass() == that.getClass()
                && entry.owner() == that.entry.owner() && entry.place() == that.entry.place();
    }

    @Override
    public int hashCode() {
        return entry.owner().getName().hashCode() ^ getName().hashCode();
    }

    @Override
    public String toString() {
        int shown = entry.parameters() == null ? Modifier.fieldModifiers() : Modifier.methodModifiers();
        String modifiers = Modifier.toString(entry.modifiers() & shown);
        String name = entry.name().equals("<init>") ? getName()
                : entry.type().getTypeName() + " " + entry.owner().getTypeName() + "." + entry.name();
        String parameters = entry.parameters() == null ? "" : Mirrors.parameterList(entry.parameters());
        return (modifiers.isEmpty() ? "" : modifiers + " ") + name + parameters;
    }
}

@Replacement
abstract class ExecutablePatch extends AccessibleObjectPatch {
    ExecutablePatch(Members.Entry entry) {
        super(entry);
    }

    Class<?>[] getParameterTypes() {
        return entry.parameters().clone();
    }

    int getParameterCount() {
        return entry.parameters().length;
    }

    final Object call(Object receiver, Object[] given) throws InvocationTargetException {
        Object[] arguments = given == null ? new Object[0] : Arrays.copyOf(given, given.length, Object[].class);
        if (arguments.length != entry.parameters().length) {
            throw new IllegalArgumentException(
                    "wrong number of arguments: " + arguments.length + " expected: " + entry.parameters().length);
        }
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = Boxes.convert(arguments[index], entry.parameters()[index]);
        }
        Object holder = checked(receiver);
        try {
            return Memory.callForObject(entry.place(), holder, arguments);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }
}

@Replacement
final class MethodPatch extends ExecutablePatch {
    MethodPatch(Members.Entry entry) {
        super(entry);
    }

    Class<?> getReturnType() {
        return entry.type();
    }

    boolean isBridge() {
        return (entry.modifiers() & 0x40) != 0;
    }

    Object invoke(Object receiver, Object... arguments) throws InvocationTargetException {
        return call(receiver, arguments);
    }
}

@Replacement
final class ConstructorPatch extends ExecutablePatch {
    ConstructorPatch(Members.Entry entry) {
        super(entry);
    }

    Object newInstance(Object... arguments) throws InstantiationException, InvocationTargetException {
        if (Modifier.isAbstract(entry.owner().getModifiers())) {
            throw new InstantiationException();
        }
        return call(null, arguments);
    }
}

@Replacement
final class FieldPatch extends AccessibleObjectPatch {
    FieldPatch(Members.Entry entry) {
        super(entry);
    }

    Class<?> getType() {
        return entry.type();
    }

    Object get(Object holder) {
        return Boxes.load(checked(holder), entry.place(), entry.type());
    }

    void set(Object holder, Object value) {
        Boxes.store(checked(holder), entry.place(), entry.type(), value);
    }

    boolean getBoolean(Object holder) {
        return (Boolean) Boxes.convert(get(holder), boolean.class);
    }

    int getInt(Object holder) {
        return (Integer) Boxes.convert(get(holder), int.class);
    }

    long getLong(Object holder) {
        return (Long) Boxes.convert(get(holder), long.class);
    }

    double getDouble(Object holder) {
        return (Double) Boxes.convert(get(holder), double.class);
    }

    void setInt(Object holder, int value) {
        set(holder, value);
    }
}

@Replacement
final class RecordComponentPatch {
    private final Members.Entry field;

    RecordComponentPatch(Members.Entry field) {
        this.field = field;
    }

    String getName() {
        return field.name();
    }

    Class<?> getType() {
        return field.type();
    }

    Method getAccessor() throws NoSuchMethodException {
        return field.owner().getDeclaredMethod(field.name());
    }

    @Override
    public String toString() {
        return getType().getTypeName() + " " + getName();
    }
}

final class ArrayPatch {
    static Object newArray(Class<?> component, int length) {
        return ArrayOperations.allocate(Memory.address(component.arrayType()), length);
    }

    static Object multiNewArray(Class<?> component, int[] lengths) {
        for (int level = 0; level < lengths.length; level++) {
            component = component.arrayType();
        }
        return ArrayOperations.allocateNested(Memory.address(component), lengths);
    }

    static int getLength(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return ArrayOperations.length(array);
    }

    static Object get(Object array, int index) {
        return Boxes.load(array, offset(array, index), array.getClass().getComponentType());
    }

    static void set(Object array, int index, Object value) {
        Boxes.store(array, offset(array, index), array.getClass().getComponentType(), value);
    }

    private static int offset(Object array, int index) {
        if (index < 0 || index >= getLength(array)) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return Memory.ELEMENTS + (index << ~Types.word(array.getClass(), Types.SIZE));
    }
}
