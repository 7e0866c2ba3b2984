package io.rowsync.engine.sync;

import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hashing;
import io.rowsync.documents.build.Digester;
import io.rowsync.documents.plan.Plan;
import io.rowsync.engine.feed.Capture;
import io.rowsync.engine.feed.ChangeFeed;
import io.rowsync.engine.ledger.RowHashes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A definition under one plan. The steps that began under an earlier one have no effect. */
record Planned(Plan plan, Capture.Following following, Sender sender) {
  /** Follows the name of a feed, for that of its head among the positions. */
  static final String HEAD = ".head";

  /** Null without digests. Any change to a table counts: a new collation moves every border. */
  RowHashes.@Nullable Basis hashBasis() {
    Digester digester = plan.builder().digester();
    if (digester == null) {
      return null;
    }
    String tables =
        plan.fingerprints().entrySet().stream().map(Object::toString).sorted().collect(joining());
    long definition =
        Hashing.komihash5_0().hashCharsToLong(sender.generation() + digester.definition() + tables);
    return new RowHashes.Basis(definition, digester.hasIntegerKey(), digester.rangeRows());
  }

  Map<String, String> positions() {
    return with(Map.of(), "", ChangeFeed::position);
  }

  /** Unlike a position, a head does not wait until all before it has been sent. */
  Map<String, String> withHeads(Map<String, String> positions) {
    return with(positions, HEAD, ChangeFeed::head);
  }

  private Map<String, String> with(
      Map<String, String> others, String suffix, Function<ChangeFeed, @Nullable String> placeOf) {
    Map<String, String> places = new HashMap<>(others);
    for (ChangeFeed feed : following.feeds()) {
      String place = placeOf.apply(feed);
      if (place != null) {
        places.put(feed.name() + suffix, place);
      }
    }
    return places;
  }
}
