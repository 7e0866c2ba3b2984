package io.rowsync.cli.deploy;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.stack.ConnectClient;
import io.rowsync.stack.StackException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Has a worker check connector files, which changes nothing there. */
public final class Validator {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{\\w+:");

  private final ConnectClient client;
  private final String placeholderAdvice;

  private Validator(ConnectClient client, String placeholderAdvice) {
    this.client = client;
    this.placeholderAdvice = placeholderAdvice;
  }

  static Validator forCluster(ConnectClient client) {
    return new Validator(
        client,
        " (Placeholders are resolved by the workers, which need config.providers and the values.)");
  }

  /** For a worker whose placeholders are known to have values. */
  public static Validator forLocalRun(ConnectClient client) {
    return new Validator(client, "");
  }

  /** Throws with all the errors of all the files. */
  public void requireValid(List<ConnectorFile> files) {
    String errors =
        files.stream()
            .map(this::errorsOf)
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining(" "));
    if (!errors.isEmpty()) {
      throw Failure.badInput(errors);
    }
  }

  private String errorsOf(ConnectorFile file) {
    Map<String, String> errors;
    try {
      errors = client.validate(file.raw());
    } catch (StackException e) {
      if (!String.valueOf(e.getMessage()).contains("Failed to find any class")) {
        throw Failure.of("Cannot validate " + file, e);
      }
      String advice =
          file.kind() == Kind.OTHER ? "" : " Put rowsync-connect.jar on its plugin.path.";
      return "%s: the worker has no connector %s.%s"
          .formatted(file, file.raw().config().get(Kind.CLASS_KEY), advice);
    }
    if (errors.isEmpty()) {
      return "";
    }
    boolean hasPlaceholder =
        file.raw().config().values().stream().anyMatch(PLACEHOLDER.asPredicate());
    return errors.entrySet().stream()
        .map(
            error ->
                error.getValue().contains(error.getKey())
                    ? error.getValue()
                    : error.getKey() + ": " + error.getValue())
        .distinct()
        .collect(Collectors.joining(" ", file + ": ", hasPlaceholder ? placeholderAdvice : ""));
  }
}
