package io.rowsync.source.sync;

import static java.util.Objects.requireNonNull;

import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.IdSource;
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
      DocumentSync writer = output.writer(holder.getKey());
      DocumentBuilder builder = writer.builder();
      List<String> keys = holder.getValue().stream().filter(builder::isKey).toList();
      while (!keys.isEmpty()) {
        DocumentBuilder.Built built = builder.build(keys);
        confirm(
            writer,
            built.documents().stream()
                .filter(rival -> claimingKeys.containsKey(rival.id()))
                .toList());
        keys = keys.subList(built.keysRead().size(), keys.size());
      }
    }
  }

  /** The rivals were read after the claims, so their rows may just have moved back. */
  private void confirm(DocumentSync holder, List<Document> rivals) throws SQLException {
    DocumentSync writer = output.writer(claimant);
    if (holder.equals(writer)) {
      for (Document rival : rivals) {
        // The builder refuses two rows with one id, if they still exist in one snapshot.
        writer.builder().build(List.of(rival.key(), claimingKey(rival)));
      }
    } else if (!rivals.isEmpty()) {
      List<String> held = rivals.stream().map(Document::key).distinct().toList();
      List<String> claiming = rivals.stream().map(this::claimingKey).distinct().toList();
      new IdSource(holder.name(), holder.builder(), held)
          .requireDistinctFrom(new IdSource(writer.name(), writer.builder(), claiming));
    }
  }

  private String claimingKey(Document rival) {
    return requireNonNull(claimingKeys.get(rival.id()));
  }
}
