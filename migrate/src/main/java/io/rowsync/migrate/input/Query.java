package io.rowsync.migrate.input;

import io.rowsync.database.SetupException;
import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.generate.SecretNames;
import io.rowsync.source.inspect.QueryOutline;
import java.util.regex.Pattern;

/** A SELECT that the source would take. */
public record Query(String sql, QueryOutline outline) {
  private static final Pattern WORKER_PLACEHOLDER =
      Pattern.compile("\\$\\{(?:env|file|directory):(\\w*)");

  public static Query of(String given, Login database, Place place) {
    String sql = given.strip().replaceFirst(";$", "");
    if (WORKER_PLACEHOLDER
        .matcher(sql)
        .results()
        .anyMatch(found -> !SecretNames.isSecret(found.group(1)))) {
      throw place.refuse(
          "Kafka Connect would replace the statement's ${…} text. Write it in two parts, with CONCAT.");
    }
    try {
      return new Query(sql, QueryOutline.of(sql, database.isPostgres()));
    } catch (SetupException e) {
      throw place.refuse(String.valueOf(e.getMessage()));
    }
  }

  /** Whether the result can have this column. */
  public boolean mayHave(String label) {
    return outline.open() || outline.labels().stream().anyMatch(label::equalsIgnoreCase);
  }
}
