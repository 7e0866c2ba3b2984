package io.rowsync.sink.bulk;

import static java.util.Objects.requireNonNull;

import io.rowsync.sink.bulk.WriteQueue.Claim;
import io.rowsync.sink.index.Indices;
import io.rowsync.sink.index.Misfit;
import io.rowsync.sink.index.Sample;
import io.rowsync.sink.index.Target;
import io.rowsync.sink.write.Origin;
import io.rowsync.sink.write.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gets each index ready for one request's documents, and sorts out those that must not go there.
 */
final class Screening {
  final List<Claim> fit = new ArrayList<>();
  final List<Claim> replaced = new ArrayList<>();
  final Map<Claim, String> refused = new LinkedHashMap<>();

  /** By the index's name, what to write to instead. */
  final Map<String, String> aliases = new HashMap<>();

  /** By their names, the indices whose ids can pass between rows. */
  final Map<String, Target> arbitrated = new HashMap<>();

  Screening(Indices indices, Outcomes outcomes, List<Claim> claims) {
    Map<Indices.Kind, Indices.Prepared> prepared = new HashMap<>();
    Indices.Kind kind = null;
    Indices.Prepared index = null;
    for (Claim claim : claims) {
      Write write = claim.write();
      if (write.isRetry() && outcomes.isOutdated(write)) {
        replaced.add(claim);
        continue;
      }
      // Neighbours are mostly of one kind, and a lookup for each shows in a first load.
      if (kind == null || index == null || !kind.covers(write)) {
        kind = Indices.Kind.of(write);
        index = prepared.computeIfAbsent(kind, absent -> prepare(indices, absent, write));
      }
      sort(claim, index);
    }
  }

  private Indices.Prepared prepare(Indices indices, Indices.Kind kind, Write write) {
    Indices.Prepared prepared = indices.prepare(kind, Sample.of(write));
    if (prepared.alias() != null) {
      // Should the index change in between, the first alias is gone and the writes come again.
      aliases.putIfAbsent(kind.index(), prepared.alias());
    }
    if (kind.topic() != null && prepared.target() != null && prepared.target().isArbitrated()) {
      arbitrated.put(kind.index(), prepared.target());
    }
    return prepared;
  }

  private void sort(Claim claim, Indices.Prepared index) {
    Write write = claim.write();
    Origin origin = write.origin();
    byte[] json = write.json();
    Optional<Misfit> misfit =
        origin == null || json == null ? Optional.empty() : index.fit().spoiling(json);
    if (origin != null && origin.problem() != null) {
      refused.put(claim, origin.problem());
    } else if (index.refusal().isPresent()) {
      refused.put(claim, index.refusal().get());
    } else if (misfit.isEmpty()) {
      fit.add(claim);
    } else if (index.hasReplaced(requireNonNull(Sample.of(write)))) {
      replaced.add(claim);
    } else {
      refused.put(claim, misfit.get().refusal());
    }
  }
}
