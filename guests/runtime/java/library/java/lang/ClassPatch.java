package java.lang;

import fuelgauge.runtime.Faults;
import fuelgauge.runtime.Members;
import fuelgauge.runtime.Memory;
import fuelgauge.runtime.Replacement;
import fuelgauge.runtime.Subtypes;
import fuelgauge.runtime.Types;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.annotation.Inherited;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Mirrors;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The compiler's record of a class is its Class object too. The words after this one field are read through Types. */
@Replacement
final class ClassPatch {
    private static final int MEMBER = 1;
    private static final int LOCAL = 2;
    private static final int ANONYMOUS = 3;
    private static final int HIDDEN = 4;
    private static final int SYNTHETIC = 0x1000;
    private static final int ANNOTATION = 0x2000;
    private static final int ENUM = 0x4000;

    /** An enum's constants, and the map of them by name. */
    private Object[] cache;

    private Class<?> self() {
        return Memory.asClass(Memory.address(this));
    }

    private int word(int offset) {
        return Memory.getInt(Memory.address(this) + offset);
    }

    private boolean has(int flags) {
        return (word(Types.FLAGS) & flags) != 0;
    }

    private int nesting() {
        return word(Types.FLAGS) >>> Types.NESTING_SHIFT;
    }

    static Class<?> getPrimitiveClass(String name) {
        return switch (name) {
            case "boolean" -> boolean[].class.getComponentType();
            case "byte" -> byte[].class.getComponentType();
            case "char" -> char[].class.getComponentType();
            case "short" -> short[].class.getComponentType();
            case "int" -> int[].class.getComponentType();
            case "long" -> long[].class.getComponentType();
            case "float" -> float[].class.getComponentType();
            case "double" -> double[].class.getComponentType();
            default -> Types.named(name);
        };
    }

    static Class<?> forName(String name) throws ClassNotFoundException {
        return forName(name, true, null);
    }

    static Class<?> forName(String name, boolean initializes, ClassLoader loader) throws ClassNotFoundException {
        Class<?> type = Types.named(name);
        if (type == null && (name.startsWith("java.") || name.startsWith("["))) {
            throw Faults.unavailable("reflection on " + name);
        }
        if (type == null || type.isPrimitive()) {
            throw new ClassNotFoundException(name);
        }
        if (initializes) {
            Types.ensureInitialized(type);
        }
        return type;
    }

    String getName() {
        return isArray() ? descriptorString().replace('/', '.') : (String) Memory.object(word(Types.NAME));
    }

    String descriptorString() {
        if (isArray()) {
            return "[" + getComponentType().descriptorString();
        }
        return switch (isPrimitive() ? getName() : "") {
            case "" -> "L" + getName().replace('.', '/') + ";";
            case "boolean" -> "Z";
            case "long" -> "J";
            default -> String.valueOf((char) (getName().charAt(0) - 'a' + 'A'));
        };
    }

    String getSimpleName() {
        if (isArray()) {
            return getComponentType().getSimpleName() + "[]";
        }
        String name = getName();
        boolean isNested = nesting() != 0 && nesting() != HIDDEN;
        int start = name.lastIndexOf(isNested ? '$' : '.') + 1;
        while (isNested && start < name.length() && name.charAt(start) <= '9') {
            start++;
        }
        return name.substring(start);
    }

    String getCanonicalName() {
        if (isArray()) {
            String component = getComponentType().getCanonicalName();
            return component == null ? null : component + "[]";
        }
        return nesting() == 0 ? getName() : nesting() == MEMBER ? getName().replace('$', '.') : null;
    }

    String getPackageName() {
        return isArray() ? getComponentType().getPackageName()
                : isPrimitive() ? "java.lang" : getName().substring(0, Math.max(getName().lastIndexOf('.'), 0));
    }

    String getTypeName() {
        return isArray() ? getComponentType().getTypeName() + "[]" : getName();
    }

    @Override
    public native String toString();

    native Object cast(Object object);

    native String cannotCastMsg(Object object);

    native Class<?> asSubclass(Class<?> type);

    boolean isArray() {
        return word(Types.COMPONENT) != 0;
    }

    boolean isPrimitive() {
        return has(Types.PRIMITIVE);
    }

    boolean isInterface() {
        return has(Modifier.INTERFACE);
    }

    boolean isAnnotation() {
        return has(ANNOTATION);
    }

    boolean isSynthetic() {
        return has(SYNTHETIC);
    }

    boolean isEnum() {
        return has(ENUM) && getSuperclass() == Enum.class;
    }

    boolean isRecord() {
        return getSuperclass() == Record.class;
    }

    boolean isMemberClass() {
        return nesting() == MEMBER;
    }

    boolean isLocalClass() {
        return nesting() == LOCAL;
    }

    boolean isAnonymousClass() {
        return nesting() == ANONYMOUS;
    }

    boolean isHidden() {
        return nesting() == HIDDEN;
    }

    int getModifiers() {
        return word(Types.FLAGS) & 0xffff;
    }

    boolean desiredAssertionStatus() {
        return false;
    }

    ClassLoader getClassLoader() {
        return null;
    }

    Module getModule() {
        return null;
    }

    /** Only the library has resources. */
    InputStream getResourceAsStream(String name) {
        try {
            return new FileInputStream("/dev/module/java/resources/" + name.substring(name.lastIndexOf('/') + 1));
        } catch (FileNotFoundException missing) {
            throw Faults.unavailable("the resource " + name);
        }
    }

    boolean isInstance(Object object) {
        return Subtypes.isInstance(object, Memory.address(this));
    }

    boolean isAssignableFrom(Class<?> type) {
        return Subtypes.isSubtype(Memory.address(Objects.requireNonNull(type)), Memory.address(this));
    }

    Class<?> getSuperclass() {
        return isInterface() ? null : Memory.asClass(word(Types.PARENT));
    }

    Class<?>[] getInterfaces() {
        List<Class<?>> interfaces = new ArrayList<>();
        for (int list = word(Types.DIRECT_INTERFACES); Memory.getInt(list) != 0; list += 4) {
            interfaces.add(Memory.asClass(Memory.getInt(list)));
        }
        return interfaces.toArray(new Class<?>[0]);
    }

    Class<?> getComponentType() {
        return Memory.asClass(word(Types.COMPONENT));
    }

    Class<?> componentType() {
        return getComponentType();
    }

    Class<?> arrayType() {
        return Types.arrayOf(self());
    }

    Object[] getEnumConstants() {
        return isEnum() ? getEnumConstantsShared().clone() : null;
    }

    Object[] getEnumConstantsShared() {
        if (cache == null && isEnum()) {
            Types.ensureInitialized(self());
            cache = new Object[] {Memory.callForObject(word(Types.ENUM_VALUES)), null};
        }
        return cache == null ? null : (Object[]) cache[0];
    }

    Map<?, ?> enumConstantDirectory() {
        if (getEnumConstantsShared() == null) {
            throw new IllegalArgumentException(getName() + " is not an enum class");
        }
        if (cache[1] == null) {
            Map<String, Object> byName = new HashMap<>();
            for (Object constant : getEnumConstantsShared()) {
                byName.put(((Enum<?>) constant).name(), constant);
            }
            cache[1] = byName;
        }
        return (Map<?, ?>) cache[1];
    }

    Class<?>[] getDeclaredClasses() {
        String prefix = getName() + "$";
        return Types.all().stream()
                .filter(type -> type.isMemberClass() && type.getName().equals(prefix + type.getSimpleName()))
                .toArray(Class<?>[]::new);
    }

    Field[] getDeclaredFields() {
        return Mirrors.fields(self(), false).toArray(new Field[0]);
    }

    Field[] getFields() {
        return Mirrors.fields(self(), true).toArray(new Field[0]);
    }

    Field getDeclaredField(String name) throws NoSuchFieldException {
        return Mirrors.findField(Mirrors.fields(self(), false), name);
    }

    Field getField(String name) throws NoSuchFieldException {
        return Mirrors.findField(Mirrors.fields(self(), true), name);
    }

    Method[] getDeclaredMethods() {
        return Mirrors.methods(self(), false).toArray(new Method[0]);
    }

    Method[] getMethods() {
        return Mirrors.methods(self(), true).toArray(new Method[0]);
    }

    Method getDeclaredMethod(String name, Class<?>... parameters) throws NoSuchMethodException {
        return Mirrors.find(Mirrors.methods(self(), false), self(), name, parameters);
    }

    Method getMethod(String name, Class<?>... parameters) throws NoSuchMethodException {
        return Mirrors.find(Mirrors.methods(self(), true), self(), name, parameters);
    }

    Constructor<?>[] getDeclaredConstructors() {
        return Mirrors.constructors(self(), false).toArray(new Constructor<?>[0]);
    }

    Constructor<?>[] getConstructors() {
        return Mirrors.constructors(self(), true).toArray(new Constructor<?>[0]);
    }

    Constructor<?> getDeclaredConstructor(Class<?>... parameters) throws NoSuchMethodException {
        return Mirrors.find(Mirrors.constructors(self(), false), self(), "<init>", parameters);
    }

    Constructor<?> getConstructor(Class<?>... parameters) throws NoSuchMethodException {
        return Mirrors.find(Mirrors.constructors(self(), true), self(), "<init>", parameters);
    }

    Object newInstance() throws ReflectiveOperationException {
        return getDeclaredConstructor().newInstance();
    }

    RecordComponent[] getRecordComponents() {
        return isRecord() ? Mirrors.components(self()) : null;
    }

    Annotation[] getDeclaredAnnotations() {
        return has(Types.OF_PROGRAM) && !isHidden()
                ? Members.of(self(), Types.DESCRIBE_METHODS).annotations.toArray(new Annotation[0]) : new Annotation[0];
    }

    Annotation[] getAnnotations() {
        List<Annotation> all = new ArrayList<>(List.of(getDeclaredAnnotations()));
        for (Annotation above : getSuperclass() == null ? new Annotation[0] : getSuperclass().getAnnotations()) {
            Class<? extends Annotation> type = above.annotationType();
            if (type.isAnnotationPresent(Inherited.class) && all.stream().noneMatch(type::isInstance)) {
                all.add(above);
            }
        }
        return all.toArray(new Annotation[0]);
    }

    Annotation getAnnotation(Class<?> type) {
        return Mirrors.findAnnotation(getAnnotations(), type);
    }

    Annotation getDeclaredAnnotation(Class<?> type) {
        return Mirrors.findAnnotation(getDeclaredAnnotations(), type);
    }

    boolean isAnnotationPresent(Class<?> type) {
        return getAnnotation(type) != null;
    }
}
