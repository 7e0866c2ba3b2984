package io.rowsync.documents.build;

import io.rowsync.database.SetupException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Some rows of one of the definitions that share a topic. */
public record IdSource(String name, DocumentBuilder builder, List<String> keys) {

  /**
   * Refuses an id that both give. They are read in one snapshot, or a row that moves from one
   * definition to the other could be seen in both.
   */
  public void requireDistinctFrom(IdSource other) throws SQLException {
    Set<String> shared =
        builder.inSnapshot(
            () -> {
              Set<String> ids = keysById().keySet();
              ids.retainAll(other.keysById().keySet());
              return ids;
            });
    if (!shared.isEmpty()) {
      throw new SetupException(
          "documents",
          "%s and %s share a topic and both give the id %s, so one would overwrite the other. Give each its own ids, such as CONCAT('%s_', id) AS _id in its query, or its own topic."
              .formatted(name, other.name, shared.iterator().next(), other.name));
    }
  }

  /** Keys of another shape than the main table's give nothing. */
  public Map<String, String> keysById() throws SQLException {
    Map<String, String> ids = new HashMap<>();
    for (List<String> left = keys.stream().filter(builder::isKey).toList(); !left.isEmpty(); ) {
      DocumentBuilder.Built built = builder.build(left);
      built.documents().forEach(document -> ids.put(document.id(), document.key()));
      left = left.subList(built.keysRead().size(), left.size());
    }
    return ids;
  }
}
