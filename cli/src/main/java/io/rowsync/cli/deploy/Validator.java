package io.rowsync.cli.deploy;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ServerException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Has a worker check connector files, which changes nothing there. */
public final class Validator {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{\\w+:");
  private static final String PLACEHOLDER_ADVICE =
      " (Placeholders are resolved by the workers, which need config.providers and the values.)";

  private final ConnectClient client;
  private final boolean isLocal;

  private Validator(ConnectClient client, boolean isLocal) {
    this.client = client;
    this.isLocal = isLocal;
  }

  static Validator forCluster(ConnectClient client) {
    return new Validator(client, false);
  }

  /** For a worker whose placeholders are known to have values. */
  public static Validator forLocalRun(ConnectClient client) {
    return new Validator(client, true);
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
      if (isLocal && !errors.isEmpty()) {
        // A worker withholds the cause of an error in a value that came from a placeholder.
        errors = new TreeMap<>(errors);
        errors.putAll(client.validate(file.raw().with(file.resolved())));
      }
    } catch (ServerException e) {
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
    boolean needsAdvice =
        !isLocal && file.raw().config().values().stream().anyMatch(PLACEHOLDER.asPredicate());
    Map<String, Set<String>> byPlace = new LinkedHashMap<>();
    errors.forEach(
        (key, error) ->
            byPlace
                .computeIfAbsent(file.placeOf(key), place -> new LinkedHashSet<>())
                .add(error.contains(key) ? error : key + ": " + error));
    return byPlace.entrySet().stream()
        .map(place -> place.getKey() + ": " + String.join(" ", place.getValue()))
        .collect(Collectors.joining(" ", "", needsAdvice ? PLACEHOLDER_ADVICE : ""));
  }
}
