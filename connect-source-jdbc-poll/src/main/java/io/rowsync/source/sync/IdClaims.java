package io.rowsync.source.sync;

import io.rowsync.source.build.Document;
import io.rowsync.source.build.DocumentBuilder;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.ledger.Sent;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Ids that the ledger has under one row while another row now gives them. Either the id moved,
 * which is fine, or two rows share it and would overwrite each other for ever.
 */
final class IdClaims {
  private final Output output;
  private final int claimant;
  private final Map<Integer, Set<String>> keysByHolder = new HashMap<>();
  private final Map<String, String> claimingKeys = new HashMap<>();

  IdClaims(Output output, int claimant) {
    this.output = output;
    this.claimant = claimant;
  }

  void add(Document document, Sent held) {
    keysByHolder
        .computeIfAbsent(held.owner(), owner -> new LinkedHashSet<>())
        .add(held.key(document.id()));
    claimingKeys.put(document.id(), document.key());
  }

  void requireUncontested() throws SQLException {
    for (Map.Entry<Integer, Set<String>> holder : keysByHolder.entrySet()) {
      DocumentBuilder builder = output.writer(holder.getKey()).builder();
      List<String> keys = holder.getValue().stream().filter(builder::isKey).toList();
      while (!keys.isEmpty()) {
        DocumentBuilder.Built built = builder.build(keys);
        for (Document rival : built.documents()) {
          confirm(holder.getKey(), rival);
        }
        keys = keys.subList(built.keysRead().size(), keys.size());
      }
    }
  }

  private void confirm(int holder, Document rival) throws SQLException {
    String claimingKey = claimingKeys.get(rival.id());
    if (claimingKey == null) {
      return;
    }
    if (holder != claimant) {
      throw new SetupException(
          "documents",
          "The id "
              + rival.id()
              + " is also given by "
              + output.writer(holder).name()
              + ", which shares the topic."
              + " Give one of them other ids, such as CONCAT('x_', id) AS _id.");
    }
    // The builder refuses two rows with one id, if they still exist in one snapshot.
    output.writer(claimant).builder().build(List.of(rival.key(), claimingKey));
  }
}
