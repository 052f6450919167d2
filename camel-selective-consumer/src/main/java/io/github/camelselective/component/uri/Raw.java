package io.github.camelselective.component.uri;

/** Camel's {@code RAW(...)} and {@code RAW{...}} around an option's value. */
final class Raw {
    private static final int OPENING = "RAW(".length();

    private Raw() {}

    static boolean isWrapped(String value) {
        return (value.startsWith("RAW(") && value.endsWith(")")) || (value.startsWith("RAW{") && value.endsWith("}"));
    }

    static String unwrap(String value) {
        return isWrapped(value) ? value.substring(OPENING, value.length() - 1) : value;
    }

    /** The form that reaches a stock component as {@code value}. Camel reads {@code %25} as a percent sign even here. */
    static String wrap(String value) {
        String escaped = value.replace("%", "%25");
        return value.contains(")") ? "RAW{" + escaped + "}" : "RAW(" + escaped + ")";
    }

    static String escapeStrayPercents(String value) {
        return value.replaceAll("%(?!\\p{XDigit}{2})", "%25");
    }
}
