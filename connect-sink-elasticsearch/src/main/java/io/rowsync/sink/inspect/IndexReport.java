package io.rowsync.sink.inspect;

import io.rowsync.sink.holders.HolderNotes;
import io.rowsync.sink.index.MappingHistory;
import io.rowsync.sink.recovery.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a sink knows to be amiss with one index.
 *
 * @param topics Rowsync's topics whose documents it should hold, of any sink
 * @param documents how many it holds; null if that need not equal their sum, or cannot be read
 * @param refused the documents of this sink that are set aside
 * @param retyped by table or query, what the mapping no longer suits
 * @param latest those, and the documents that declare mappings or settings
 * @param error why the rest is unknown
 */
public record IndexReport(
    String index,
    Set<String> topics,
    @Nullable Long documents,
    Refused refused,
    Clashes clashes,
    Map<String, Retyped> retyped,
    Map<String, Retyped> latest,
    @Nullable String error) {

  /**
   * The key under which validation takes a {@link Request} and gives the reports. That is the one
   * call of Connect's REST interface that runs a connector's code with its credentials.
   */
  public static final String KEY = "rowsync.report";

  /**
   * What to report on.
   *
   * @param topics those that the sink may have read
   * @param refreshes whether to count the very latest writes too
   */
  public record Request(Set<String> topics, boolean refreshes) {}

  /** How many documents are set aside, and the first of them. */
  public record Refused(long count, List<RefusedDocument> first) {
    static final Refused NONE = new Refused(0, List.of());

    static Refused of(Refusal.Listing listing) {
      return new Refused(
          listing.count(),
          listing.first().stream()
              .map(one -> new RefusedDocument(one.id(), one.reason()))
              .toList());
    }
  }

  public record RefusedDocument(String id, String reason) {}

  /** How many ids are given by several rows, and a sentence for each of the first few. */
  public record Clashes(long count, List<String> examples) {
    public static final String ADVICE = HolderNotes.ADVICE;
    static final Clashes NONE = new Clashes(0, List.of());

    static Clashes of(HolderNotes.Clashes found) {
      return new Clashes(found.count(), found.examples());
    }
  }

  /** The version and the types header of a record that the mapping does not suit, and why. */
  public record Retyped(long version, String types, String reason) {
    static Map<String, Retyped> of(MappingHistory history) {
      Map<String, Retyped> due = latestOf(history);
      due.values().removeIf(one -> one.reason().isEmpty());
      return due;
    }

    static Map<String, Retyped> latestOf(MappingHistory history) {
      Map<String, Retyped> all = new TreeMap<>();
      history
          .latest()
          .forEach(
              (name, one) -> all.put(name, new Retyped(one.version(), one.types(), one.reason())));
      return all;
    }
  }

  static IndexReport of(
      String index, Set<String> topics, @Nullable Long documents, @Nullable String error) {
    return new IndexReport(
        index, topics, documents, Refused.NONE, Clashes.NONE, Map.of(), Map.of(), error);
  }
}
