package io.rowsync.sink.holders;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Queries;
import io.rowsync.sink.index.SideIndex;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What is asked of an index's notes as a whole. */
public final class HolderNotes {
  public static final String ADVICE =
      "The index shows the row that was written last. Tell the ids apart, as with CONCAT('a_', id) AS _id. If no sink reads one of the topics any more, run rowsync reindex.";

  /** Far longer than any request can be late. */
  private static final Duration KEEP_DELETED = Duration.ofDays(1);

  private static final int PAGE = 2000;

  private final SideIndex side;

  /**
   * The ids that several live rows give.
   *
   * @param examples a sentence for each of the first few
   */
  public record Clashes(long count, List<String> examples) {}

  public HolderNotes(SideIndex side) {
    this.side = side;
  }

  /**
   * Leaves out those younger than {@code lasted}: a row that moves is in both topics for a while.
   */
  public Clashes clashes(Set<String> retired, Duration lasted, int examples) {
    long latest = lasted.isZero() ? Long.MAX_VALUE : System.currentTimeMillis() - lasted.toMillis();
    Query query =
        Queries.allOf(
            SideIndex.isBetween("live", 2, Integer.MAX_VALUE),
            SideIndex.isBetween("changed", 0, latest),
            Queries.noneOf(List.of(SideIndex.isOneOf("topics", retired))));
    JsonNode hits = side.search(s -> s.query(query).size(examples));
    return new Clashes(
        hits.at("/total/value").asLong(),
        hits.path("hits")
            .valueStream()
            .map(hit -> describe(requireNonNull(SideIndex.note(hit, Holders.class))))
            .toList());
  }

  /**
   * Deletes some of the notes on ids that no row has given for long. Tells whether more are left.
   */
  public boolean purge() {
    Query query =
        Queries.allOf(
            SideIndex.isBetween("live", 0, 0),
            SideIndex.isBetween(
                "changed", 0, System.currentTimeMillis() - KEEP_DELETED.toMillis()));
    JsonNode hits =
        side.search(s -> s.query(query).size(PAGE).source(source -> source.fetch(false)))
            .path("hits");
    side.write(
        hits.valueStream()
            .map(hit -> new SideIndex.Change(hit.path("_id").asText(), null, hit))
            .toList());
    return hits.size() == PAGE;
  }

  private static String describe(Holders note) {
    return note.rows().stream()
        .filter(row -> row.json() != null)
        .map(row -> "row " + row.key() + " of " + row.topic())
        .sorted()
        .collect(joining(" and ", "The id '" + note.id() + "' is given by ", "."));
  }
}
