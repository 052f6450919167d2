package io.github.camelselective.compatibility;

import io.github.camelselective.selector.Internal;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a class promises, as lines of text. A change that could break a program removes or alters a line. */
final class ApiListing {
    private static final int PROMISED_MODIFIERS =
            Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

    private ApiListing() {}

    static Stream<String> of(Class<?> type) {
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(supertype -> supertype != Object.class)
                .map(supertype -> "is a " + supertype.getTypeName());
        Stream<String> members = Stream.<AccessibleObject[]>of(
                        type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member -> !member.isAnnotationPresent(Internal.class))
                .map(Member.class::cast)
                .filter(member -> !member.isSynthetic() && isVisible(member.getModifiers()))
                .map(ApiListing::describe);
        return Stream.of(Stream.of(declaration(type)), supertypes, members)
                .flatMap(lines -> lines)
                .map(line -> (type.getName() + ": " + line)
                        .replaceAll("io\\.github\\.camelselective\\.|java\\.lang\\.(?=[A-Z])", ""));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    /** It names the abstract methods, since one more breaks every class of a user's that implements the type. */
    private static String declaration(Class<?> type) {
        List<String> toImplement = Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(method -> method.getName() + parameters(method))
                .sorted()
                .toList();
        String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
        return modifiers(type.getModifiers()) + " " + kind + list("<", type.getTypeParameters(), ">")
                + (toImplement.isEmpty() ? "" : ", to implement " + toImplement);
    }

    private static String describe(Member member) {
        String modifiers = modifiers(member.getModifiers());
        if (member instanceof Field field) {
            return modifiers + " " + field.getGenericType().getTypeName() + " " + field.getName() + constant(field);
        }
        Executable call = (Executable) member;
        String name = call instanceof Constructor
                ? "new"
                : ((Method) call).getGenericReturnType().getTypeName() + " " + call.getName();
        return modifiers + " " + list("<", call.getTypeParameters(), "> ") + name + parameters(call)
                + list(" throws ", call.getGenericExceptionTypes(), "");
    }

    /** The compiler copies such a value into users' classes. */
    private static String constant(Field field) {
        boolean copied = field.getType() == String.class || field.getType().isPrimitive();
        try {
            return copied && Modifier.isStatic(field.getModifiers()) ? " = " + field.get(null) : "";
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static String parameters(Executable call) {
        return "(" + list("", call.getGenericParameterTypes(), call.isVarArgs() ? " as varargs" : "") + ")";
    }

    private static String modifiers(int modifiers) {
        return Modifier.toString(modifiers & PROMISED_MODIFIERS);
    }

    private static String list(String before, Type[] types, String after) {
        return types.length == 0
                ? ""
                : Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", ", before, after));
    }
}
