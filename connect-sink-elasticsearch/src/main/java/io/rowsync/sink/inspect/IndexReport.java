package io.rowsync.sink.inspect;

import io.rowsync.sink.holders.HolderNotes;
import io.rowsync.sink.index.MappingHistory;
import io.rowsync.sink.recovery.Refusal;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a sink knows to be amiss with one index.
 *
 * @param topics Rowsync's topics whose documents it should hold, of any sink
 * @param documents how many it holds; null if that need not equal their sum, or cannot be read
 * @param refused the documents of this sink that are set aside
 * @param retyped by table or query, what the mapping no longer suits
 * @param error why the rest is unknown
 */
public record IndexReport(
    String index,
    Set<String> topics,
    @Nullable Long documents,
    Refusal.Listing refused,
    HolderNotes.Clashes clashes,
    Map<String, MappingHistory.Retyped> retyped,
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

  static IndexReport of(
      String index, Set<String> topics, @Nullable Long documents, @Nullable String error) {
    return new IndexReport(
        index, topics, documents, Refusal.Listing.NONE, HolderNotes.Clashes.NONE, Map.of(), error);
  }
}
