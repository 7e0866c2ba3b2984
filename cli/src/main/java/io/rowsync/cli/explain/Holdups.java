package io.rowsync.cli.explain;

import static java.util.Objects.requireNonNullElse;

import io.rowsync.cli.connect.ConnectOptions;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.flow.Flow;
import io.rowsync.cli.status.Row;
import io.rowsync.cli.status.StatusReader;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ServerException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What Connect knows to hold up the documents of one flow, in sentences.
 *
 * @param obstacles what keeps any change from arriving
 * @param delays what a busy pipeline nearly always has
 * @param unknown why it was not asked
 */
record Holdups(List<String> obstacles, List<String> delays, List<String> unknown) {
  static Holdups of(Flow flow, ConnectorFiles files, ConnectOptions connect) {
    String unasked = "A connector that is stopped or behind would look the same. ";
    if (connect.namesNoCluster() && connect.localRun().isEmpty()) {
      return new Holdups(
          List.of(),
          List.of(),
          List.of(unasked + "No 'rowsync run' is running here, so give --connect or --state."));
    }
    try {
      return ask(connect.client(), flow, files);
    } catch (Failure | ServerException e) {
      return new Holdups(List.of(), List.of(), List.of(unasked + Failure.describe(e)));
    }
  }

  private static Holdups ask(ConnectClient client, Flow flow, ConnectorFiles files) {
    String source = flow.source().name();
    String sink = flow.sink().name();
    String document = flow.documents().name();
    List<Row> rows =
        new StatusReader(client, name -> name.equals(source) || name.equals(sink)).read();
    List<String> obstacles = new ArrayList<>();
    List<String> delays = new ArrayList<>();
    for (ConnectorFile file : files.all()) {
      if (file.name().equals(source) || file.name().equals(sink)) {
        undeployed(client, file, document).ifPresent(obstacles::add);
      }
    }
    for (Row row : rows) {
      if (row.document() == null || row.document().equals(document)) {
        obstacle(row).ifPresent(obstacles::add);
        delays.addAll(delays(row));
      }
    }
    return new Holdups(obstacles, delays, List.of());
  }

  private static Optional<String> undeployed(
      ConnectClient client, ConnectorFile file, String document) {
    Map<String, String> deployed = client.config(file.name()).map(one -> one.config()).orElse(null);
    if (deployed == null) {
      return Optional.of("The connector " + file.name() + " is not deployed.");
    }
    Map<String, String> wanted = file.raw().config();
    return Stream.concat(wanted.keySet().stream(), deployed.keySet().stream())
        .filter(key -> shapes(key, document) && !Objects.equals(wanted.get(key), deployed.get(key)))
        .sorted()
        .findFirst()
        .map(
            key ->
                "%s runs with another %s than %s has. Deploy the file."
                    .formatted(file.name(), key, file));
  }

  /** Whether a setting decides what a document holds, or where it goes. */
  private static boolean shapes(String key, String document) {
    return key.startsWith("documents." + document + ".")
        || key.matches(
            "transforms.*|predicates.*|table\\.(in|ex)clude\\.list|topic\\.prefix|topics.*|index|document\\..*");
  }

  private static Optional<String> obstacle(Row row) {
    String state = row.connector() + " is " + row.state().name().toLowerCase(Locale.ROOT);
    return switch (row.state()) {
      case FOLLOWING, RUNNING -> Optional.empty();
      case LOADING -> Optional.of(state + ", and may not have reached this row.");
      case FAILED -> Optional.of(row.connector() + " has failed: " + row.cause());
      default -> Optional.of(state + (row.cause() == null ? "." : ": " + row.cause()));
    };
  }

  private static List<String> delays(Row row) {
    List<String> found = new ArrayList<>();
    long seconds = requireNonNullElse(row.behindSeconds(), 0L);
    if (seconds > 0) {
      found.add(
          String.format(
              Locale.ROOT, "The source is behind: changes have been waiting for %,d s.", seconds));
    }
    long records = requireNonNullElse(row.waitingRecords(), 0L);
    if (records > 0) {
      found.add(
          String.format(
              Locale.ROOT,
              "The sink is behind: as of its last commit, it had yet to index %,d record%s of %s.",
              records,
              records == 1 ? "" : "s",
              row.topic()));
    }
    return found;
  }
}
