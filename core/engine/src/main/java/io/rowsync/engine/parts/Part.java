package io.rowsync.engine.parts;

import io.rowsync.database.KeyHash;
import io.rowsync.database.SetupException;
import io.rowsync.database.SqlType;
import io.rowsync.database.Syntax;
import io.rowsync.database.Values;
import io.rowsync.documents.build.KeyFilter;
import io.rowsync.documents.plan.Plan;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition of a topic that has a layout, and the keys that go to it. */
public final class Part {
  /** What a key's text alone tells. Only the database can compare any but integers. */
  public enum Place {
    HERE,
    ELSEWHERE,
    UNKNOWN
  }

  private final Layout layout;
  private final int partition;
  private final KeyHash hash;
  private final List<BigInteger> integerBounds;

  public Part(Layout layout, int partition) {
    this.layout = layout;
    this.partition = partition;
    this.hash = new KeyHash(layout.parts());
    this.integerBounds =
        layout.hasIntegerKey() ? layout.bounds().stream().map(BigInteger::new).toList() : List.of();
  }

  public Layout layout() {
    return layout;
  }

  public int partition() {
    return partition;
  }

  /** The partition and the number of parts, as in {@code 0/4}. */
  public String name() {
    return partition + "/" + layout.parts();
  }

  public Place place(String key) {
    if (!layout.hasIntegerKey() || !Values.fits(SqlType.INTEGER, key)) {
      return Place.UNKNOWN;
    }
    BigInteger number = new BigInteger(key);
    int range = 0;
    while (range < integerBounds.size() && number.compareTo(integerBounds.get(range)) > 0) {
      range++;
    }
    return (range < integerBounds.size() ? range : hash.shareOf(number)) == partition
        ? Place.HERE
        : Place.ELSEWHERE;
  }

  /** The plan for this part's keys. Fails if the table's key no longer suits the layout. */
  public Plan narrow(Plan whole, MainTable table) throws SQLException {
    List<KeyFilter> ranges = ranges(table);
    String after = ranges.size() > 1 ? lowerBound() : null;
    KeyFilter fromFirst = key -> key.between(table.database().syntax(), after, null);
    return new Plan(
        PartBuilder.of(this, whole.builder(), fromFirst, ranges),
        whole.reads(),
        whole.blindSpots(),
        whole.fingerprints(),
        whole.estimatedRows() / layout.parts());
  }

  boolean mayHold(String key) {
    return place(key) != Place.ELSEWHERE;
  }

  /** In the order of their keys. Each can be read by one range of the index. */
  private List<KeyFilter> ranges(MainTable table) throws SQLException {
    Syntax syntax = table.database().syntax();
    List<String> types = table.keyTypes();
    List<String> bounds = layout.bounds();
    KeyFilter byText = key -> hash.ofText(syntax, key, partition);
    if (!types.equals(layout.keyTypes())) {
      requireNoIdMoves(table, types);
      return List.of(byText);
    }
    KeyFilter dealt = layout.hasIntegerKey() ? key -> hash.ofInteger(key, partition) : byText;
    if (bounds.isEmpty()) {
      return List.of(dealt);
    }

    KeyFilter later = key -> key.between(syntax, bounds.get(bounds.size() - 1), null);
    return List.of(
        key -> key.between(syntax, lowerBound(), bounds.get(partition)), later.and(dealt));
  }

  private @Nullable String lowerBound() {
    return partition == 0 ? null : layout.bounds().get(partition - 1);
  }

  /** Keys of other lengths give other ids, unless one is a single text, which can be any id. */
  private void requireNoIdMoves(MainTable table, List<String> types) {
    boolean wasAllByText = layout.bounds().isEmpty() && !layout.hasIntegerKey();
    boolean givesOtherIds =
        types.size() != layout.keyTypes().size()
            && (types.size() > 1 || table.hasIntegerKey())
            && (layout.keyTypes().size() > 1 || layout.hasIntegerKey());
    if (!wasAllByText && !givesOtherIds) {
      throw new SetupException(
          "documents",
          "The topic is split by a key of %s, but %s now has one of %s, under which ids would change their partitions. %s"
              .formatted(layout.keyTypes(), table.table().name(), types, Layout.REMEDY));
    }
  }
}
