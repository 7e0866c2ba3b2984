package io.rowsync.cli.terminal;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gets a password without its being an argument, which other users of the machine can see. */
public final class Passwords {
  private Passwords() {}

  /** From the file, or else the environment variable, or else the terminal. */
  @SuppressWarnings("SystemConsoleNull") // Where there is always a console, it reads no password.
  public static String of(String name, @Nullable Path file, String variable, String fileOption) {
    if (file != null) {
      try {
        return Files.readString(file).replace("\uFEFF", "").lines().findFirst().orElse("");
      } catch (IOException e) {
        throw Failure.badInput("Cannot read " + file, e);
      }
    }
    String password = System.getenv(variable);
    if (password != null) {
      return password;
    }
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("Password of %s: ", name);
    if (typed == null) {
      throw Failure.badInput("Set " + variable + ", or give " + fileOption + ".");
    }
    return new String(typed);
  }
}
