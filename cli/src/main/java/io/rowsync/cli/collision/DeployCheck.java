package io.rowsync.cli.collision;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.flow.DatabaseProbe;
import io.rowsync.cli.flow.Flows;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.SqlErrors;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Looks for {@link IdCollisions} from a machine that may lack what the workers have. */
public final class DeployCheck {
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** These only lead to the binlog or Elasticsearch, so their placeholders need no value here. */
  private static final Pattern CLIENT_KEY =
      Pattern.compile("(?:binlog|elastic\\.https|proxy)\\..*");

  private static final Pattern SINK_LOGIN_KEY = Pattern.compile("connection\\.(?!url$).*");

  private DeployCheck() {}

  /** Throws if it finds one. If it cannot look, it says so and returns. */
  public static void refuseCollisions(List<ConnectorFile> given) {
    var files = new ConnectorFiles(given.stream().map(DeployCheck::withoutClients).toList());
    List<String> found = files.of(Kind.SOURCE).isEmpty() ? List.of() : tryToFind(files);
    if (!found.isEmpty()) {
      throw Failure.badInput(String.join(" ", found));
    }
  }

  private static List<String> tryToFind(ConnectorFiles files) {
    // A thread of its own, because a driver or a transform that waits cannot be interrupted.
    FutureTask<List<String>> search = new FutureTask<>(() -> find(files));
    Thread thread = new Thread(search, "id-collisions");
    thread.setDaemon(true);
    thread.start();
    try {
      return search.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      return couldNotLook(Failure.describe(Objects.requireNonNullElse(e.getCause(), e)));
    } catch (TimeoutException e) {
      search.cancel(true);
      return couldNotLook("the queries take more than " + PATIENCE.toSeconds() + " s.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.of("Interrupted", e);
    }
  }

  private static List<String> couldNotLook(String reason) {
    System.err.println("Could not look for rows that share an id from this machine: " + reason);
    return List.of();
  }

  private static List<String> find(ConnectorFiles files) throws InterruptedException {
    files.of(Kind.SOURCE).forEach(DeployCheck::requireDatabase);
    try (Flows flows = new Flows(files)) {
      return IdCollisions.find(flows, flows.all());
    }
  }

  /** The source itself would wait longer for a host that does not answer. */
  private static void requireDatabase(ConnectorFile source) {
    Map<String, String> config = source.resolved();
    Optional<SQLException> failure =
        DatabaseProbe.failure(
            new ConnectionSettings(
                config.getOrDefault("connection.url", "").strip(),
                config.get("connection.user"),
                config.get("connection.password"),
                PROBE_TIMEOUT));
    if (failure.isPresent()) {
      throw Failure.of(source + ": cannot read the database: " + SqlErrors.describe(failure.get()));
    }
  }

  private static ConnectorFile withoutClients(ConnectorFile file) {
    ConnectorConfig config = file.raw();
    for (String key : file.raw().config().keySet()) {
      if (CLIENT_KEY.matcher(key).matches()
          || (file.kind() == Kind.SINK && SINK_LOGIN_KEY.matcher(key).matches())) {
        config = config.without(key);
      }
    }
    return file.with(config);
  }
}
