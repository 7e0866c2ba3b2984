package io.rowsync.cli.terminal;

import io.rowsync.plugin.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.ConnectException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ends a command with one line for the user and an exit code. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_CAUSES = 10;
  private static final Pattern CLASS_NAME =
      Pattern.compile("\\b(?:[a-z]\\w*+\\.){2,10}[A-Z][\\w$]*(?:Exception|Error)(?:: |$)");

  private final int exitCode;

  private Failure(int exitCode, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.exitCode = exitCode;
  }

  /** The user must change an argument or a file. */
  public static Failure badInput(String message) {
    return new Failure(ExitCodes.BAD_INPUT, message, null);
  }

  /** As {@link #badInput(String)}. The cause's message is shown after this one. */
  public static Failure badInput(String message, Throwable cause) {
    return new Failure(ExitCodes.BAD_INPUT, message, cause);
  }

  /** The work could not be done. */
  public static Failure of(String message) {
    return new Failure(ExitCodes.FAILED, message, null);
  }

  /** As {@link #of(String)}. The cause's message is shown after this one. */
  public static Failure of(String message, Throwable cause) {
    return new Failure(ExitCodes.FAILED, message, cause);
  }

  public int exitCode() {
    return exitCode;
  }

  /** The messages of an exception and its causes, each once, on one line and without passwords. */
  public static String describe(Throwable thrown) {
    String line = "";
    Throwable link = thrown;
    for (int depth = 0; link != null && depth < MAX_CAUSES; depth++) {
      line = append(line, reason(link));
      link = link.getCause();
    }
    return line.isEmpty() ? thrown.getClass().getName() : line;
  }

  /** The same for the stack trace that Connect reports for a failed task. */
  public static String describeTrace(String trace) {
    String line = "";
    for (String section : trace.split("\\RCaused by: ", MAX_CAUSES)) {
      String message = section.split("\\R\\s+(at |\\.\\.\\. \\d)", 2)[0];
      // Connect's own wrappers say only that the task has ended.
      if (!message.contains("due to unrecoverable exception")
          && !message.contains("Tolerance exceeded in error handler")) {
        line = append(line, message);
      }
    }
    return line.isEmpty() ? oneLine(trace.lines().findFirst().orElse("")) : line;
  }

  /** Text that is safe to print: no line breaks, control characters or passwords of URLs. */
  public static String oneLine(String text) {
    return Secrets.redact(text).replaceAll("[\\s\\p{Cc}]+", " ").strip();
  }

  public static String stackTrace(Throwable thrown) {
    var trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return Secrets.redact(trace.toString());
  }

  private static String append(String line, String message) {
    String addition = CLASS_NAME.matcher(oneLine(message)).replaceAll("");
    if (line.contains(addition.replaceFirst("[.:\\s]+$", ""))) {
      return line;
    }
    return line.isEmpty() ? addition : line.replaceFirst("[.:\\s]+$", "") + ": " + addition;
  }

  /** Some exceptions have only their class to say what went wrong. */
  private static String reason(Throwable thrown) {
    String message = thrown.getMessage();
    if (thrown instanceof NoSuchFileException) {
      return message + " does not exist";
    } else if (thrown instanceof FileAlreadyExistsException) {
      return message + " exists already";
    } else if (thrown instanceof AccessDeniedException) {
      return "no permission for " + message;
    } else if (thrown instanceof UnresolvedAddressException) {
      return "the host is unknown";
    } else if (thrown instanceof ConnectException && message == null) {
      return "no connection could be made";
    } else if (thrown instanceof Error) {
      return thrown.getClass().getSimpleName() + ": " + message;
    }
    return message == null ? "" : message;
  }
}
