package io.rowsync.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.data.Document;
import io.rowsync.bench.rig.Stopwatch;
import io.rowsync.bench.rig.Sync;
import io.rowsync.stack.SearchClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Hard deletes, and updates that leave the tracking column alone. They are spread evenly, so the
 * last to be mended shows the worst case wherever the sweep happens to be.
 */
final class UnseenChanges {
  private static final int PLACES = 20;
  private static final String MARK = "unseen";

  private final Sync sync;
  private final SearchClient search;
  private final List<Place> toDelete = new ArrayList<>();
  private final List<Place> toUpdate = new ArrayList<>();

  /** Seconds until the last of each kind was mended. */
  record Mended(double deletes, double updates) {}

  private record Place(Document document, long id) {}

  UnseenChanges(Sync sync, SearchClient search) {
    this.sync = sync;
    this.search = search;
    List<Document> documents = sync.dataset().documents();
    long rows = sync.dataset().document().count(sync.sql());
    for (int i = 0; i < PLACES; i++) {
      Document document = documents.get(i * documents.size() / PLACES);
      String next = "SELECT MIN(id) FROM " + document.table() + " WHERE id > ? AND name <> ?";
      long id = sync.sql().number(next, i * rows / PLACES, MARK);
      toDelete.add(new Place(document, id));
      toUpdate.add(new Place(document, sync.sql().number(next, id, MARK)));
    }
  }

  Mended makeAndAwait() {
    for (Place place : toDelete) {
      sync.sql().update("DELETE FROM " + place.document().table() + " WHERE id = ?", place.id());
    }
    for (Place place : toUpdate) {
      sync.sql()
          .update(
              "UPDATE "
                  + place.document().table()
                  + " SET name = ?, updated_at = updated_at WHERE id = ?",
              MARK,
              place.id());
    }
    var watch = new Stopwatch();
    CompletableFuture<Double> deletes =
        CompletableFuture.supplyAsync(() -> await(toDelete, Optional::isEmpty, watch));
    double updates =
        await(
            toUpdate,
            found -> found.isPresent() && found.get().path("name").asText().equals(MARK),
            watch);
    return new Mended(deletes.join(), updates);
  }

  private double await(List<Place> places, Predicate<Optional<JsonNode>> mended, Stopwatch watch) {
    for (Place place : places) {
      String index = sync.indices().name(place.document());
      sync.await(
          "the sweep to mend row " + place.id() + " of " + index,
          () -> mended.test(search.document(index, Long.toString(place.id()))));
    }
    return watch.seconds();
  }
}
