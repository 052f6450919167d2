package io.github.camelselective.cli;

/** Something that the user can put right. The message is complete: place, cause and remedy. */
final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InputException(String message) {
        super(message);
    }
}
