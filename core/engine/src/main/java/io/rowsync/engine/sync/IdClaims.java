package io.rowsync.engine.sync;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.IdSource;
import io.rowsync.engine.dirty.DirtyKey;
import io.rowsync.engine.dirty.DirtyKey.Rival;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The rows that the ledger has some ids under, while other rows now give those. Either an id has
 * moved, which is fine, or two rows share it and would overwrite each other for ever. Only a
 * snapshot of both rows can tell.
 */
final class IdClaims {
  private final IdSource claimant;
  private final Map<Integer, IdSource> holders = new HashMap<>();
  private final Set<Rival> checked = new HashSet<>();

  /** Takes the rivals of the keys, but for those whose definition has no plan at present. */
  IdClaims(DefinitionSync sync, DocumentBuilder builder, Collection<DirtyKey> keys) {
    claimant = new IdSource(sync.name(), builder, List.of());
    for (DirtyKey key : keys) {
      for (Rival rival : key.rivals()) {
        DefinitionSync holder = sync.output.writer(rival.owner());
        Optional<Planned> planned = holder.planned();
        if (planned.isPresent() && checked.add(rival)) {
          DocumentBuilder theirs = planned.get().plan().builder();
          holders
              .computeIfAbsent(
                  rival.owner(), owner -> new IdSource(holder.name(), theirs, new ArrayList<>()))
              .keys()
              .add(rival.key());
        }
      }
    }
  }

  /** The rows that {@link #build} makes sure of. */
  Set<Rival> checked() {
    return checked;
  }

  /** Builds the keys, and fails if one of the rivals gives one of their ids too. */
  DocumentBuilder.Built build(List<String> keys) throws SQLException {
    DocumentBuilder builder = claimant.builder();
    if (holders.isEmpty()) {
      return builder.build(keys);
    }
    return builder.inSnapshot(
        () -> {
          DocumentBuilder.Built built = builder.build(keys);
          Map<String, String> keysById = new HashMap<>();
          built.documents().forEach(document -> keysById.put(document.id(), document.key()));
          for (IdSource holder : holders.values()) {
            for (Map.Entry<String, String> rival : holder.keysById().entrySet()) {
              String key = keysById.get(rival.getKey());
              if (key != null) {
                requireDistinct(key, holder, rival.getValue());
              }
            }
          }
          return built;
        });
  }

  private void requireDistinct(String key, IdSource holder, String rivalKey) throws SQLException {
    if (!holder.name().equals(claimant.name())) {
      new IdSource(holder.name(), holder.builder(), List.of(rivalKey))
          .requireDistinctFrom(new IdSource(claimant.name(), claimant.builder(), List.of(key)));
    } else if (!key.equals(rivalKey)) {
      // The builder refuses two rows with one id.
      claimant.builder().build(List.of(rivalKey, key));
    }
  }
}
