package io.rowsync.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.SqlErrors;
import io.rowsync.documents.build.Digester;
import io.rowsync.documents.build.Digester.Digest;
import io.rowsync.documents.build.Digester.Listing;
import io.rowsync.documents.build.Digester.Span;
import io.rowsync.documents.build.Page;
import io.rowsync.engine.ledger.Range;
import io.rowsync.engine.ledger.Ranges;
import io.rowsync.engine.ledger.RowHashes;
import io.rowsync.engine.scheduler.Step;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pass by digests. It asks for those of a slice of ranges, lists the keys of each range that
 * differs, and builds the keys that differ.
 */
final class Comparison implements Traversal {
  private static final Logger log = LoggerFactory.getLogger(Comparison.class);

  /** Each range is built whole once in so many passes, for whatever a hash can miss. */
  private static final int PASSES_PER_AUDIT = 512;

  private static final int ORPHANS_PER_STEP = 20_000;
  private static final int MOST_TIMEOUTS = 3;

  /**
   * A range to be listed, unless builds make it match after all. Without a digest, it never does.
   */
  private record Doubt(Range range, @Nullable Digest digest) {}

  private enum Stage {
    NEXT_SLICE,
    DIGESTS,
    LISTINGS,
    ORPHANS,
    DONE
  }

  private final RowHashes hashes;
  private final Ranges ranges;
  private final boolean withHashes;
  private final boolean mending;
  private final long mostRows;
  private final int number;
  private final Deque<String> toBuild = new ArrayDeque<>();
  private final Deque<Doubt> doubts = new ArrayDeque<>();
  private final Set<Range> audited = new HashSet<>();
  private final AtomicInteger timeouts = new AtomicInteger();
  private Stage stage = Stage.NEXT_SLICE;
  private List<Range> slice = List.of();
  private List<Span> spans = List.of();
  private @Nullable Range passed;
  private @Nullable String nextOrphan;
  private boolean seesEveryRow = true;
  private long rows;

  private Comparison(RowHashes hashes, boolean withHashes, boolean mending, long mostRows) {
    this.hashes = hashes;
    this.ranges = requireNonNull(hashes.ranges());
    this.withHashes = withHashes;
    this.mending = mending;
    this.mostRows = mostRows;
    this.number = withHashes ? hashes.nextPass() : 0;
  }

  /** Finds only rows that have come or gone. */
  static Comparison ofKeys(RowHashes hashes) {
    return new Comparison(hashes, false, true, Long.MAX_VALUE);
  }

  /** A step covers about {@code mostRows} at most. */
  static Comparison ofDocuments(
      RowHashes hashes, @Nullable String after, boolean mending, long mostRows) {
    Comparison comparison = new Comparison(hashes, true, mending, mostRows);
    comparison.passed = after == null ? null : comparison.ranges.endingAt(after);
    comparison.seesEveryRow = comparison.passed == null;
    return comparison;
  }

  @Override
  public boolean isDone() {
    return isCutShort() || (stage == Stage.DONE && toBuild.isEmpty());
  }

  /** Whether the hashes were thrown away under it. */
  boolean isCutShort() {
    return !ranges.equals(hashes.ranges());
  }

  @Override
  public @Nullable String lastKey() {
    return passed == null ? null : passed.span().through();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public boolean seesEveryRow() {
    return seesEveryRow && !isCutShort();
  }

  @Override
  public Step step(Subject subject) {
    if (isDone()) {
      return Step.withoutQueries(() -> {});
    }
    if (!toBuild.isEmpty()) {
      return subject.rebuild(toBuild, mending).then(this::settle);
    }
    Digester digester = requireNonNull(subject.builder().digester());
    if (stage != Stage.ORPHANS && (stage == Stage.NEXT_SLICE || hasMoved())) {
      // Where the other pass has moved borders, the slice is taken again.
      takeSlice(digester);
      if (withHashes && slice.stream().anyMatch(Range::hasUnhashed)) {
        return Step.withoutQueries(
            () ->
                slice.stream()
                    .filter(Range::hasUnhashed)
                    .map(hashes::unhashed)
                    .forEach(toBuild::addAll));
      }
    }
    Step step =
        switch (stage) {
          case DIGESTS -> compare(digester);
          case LISTINGS -> list(subject, digester, doubts.element());
          default -> Step.withoutQueries(this::findOrphans);
        };
    return unlessTooSlow(step.then(this::settle));
  }

  private void takeSlice(Digester digester) {
    long most = Math.min(digester.spansAtOnce(), Math.max(1, mostRows / digester.rangeRows()));
    slice =
        Stream.iterate(ranges.after(passed), Objects::nonNull, ranges::after).limit(most).toList();
    spans = spansOf(slice);
    doubts.clear();
    stage = Stage.DIGESTS;
  }

  private Step compare(Digester digester) {
    Map<Boolean, List<Range>> byNeed =
        slice.stream()
            .collect(
                Collectors.partitioningBy(
                    range -> isAudited(range) || isOversize(range, digester)));
    List<Range> asked = requireNonNull(byNeed.get(false));
    List<Span> wanted = spansOf(asked);
    return () -> {
      List<Digest> digests = wanted.isEmpty() ? List.of() : digester.digests(wanted, withHashes);
      return () -> {
        requireNonNull(byNeed.get(true)).forEach(range -> doubts.add(new Doubt(range, null)));
        for (int i = 0; i < asked.size(); i++) {
          Range range = asked.get(i);
          if (!range.matches(digests.get(i), withHashes)) {
            doubts.add(new Doubt(range, digests.get(i)));
            range
                .oddKeyOut(digests.get(i))
                .filter(key -> digester.hasIntegerKey())
                .ifPresent(toBuild::add);
          }
        }
        rows += slice.stream().mapToLong(Range::rows).sum();
        stage = Stage.LISTINGS;
      };
    };
  }

  private Step list(Subject subject, Digester digester, Doubt doubt) {
    Range range = doubt.range();
    Span span = range.span();
    boolean isAudit = isAudited(range);
    int limit = digester.rangeRows() * (isOversize(range, digester) ? 1 : 2);
    return () -> {
      Listing listing = digester.list(span, limit, withHashes);
      return () -> {
        Set<String> keys = new LinkedHashSet<>(hashes.reconcile(range, listing));
        keys.addAll(isAudit ? listing.keys().items() : List.of());
        toBuild.addAll(keys);
        subject.countRead(listing.keys().items().size());
        spans = spansOf(slice);
        doubts.remove();
        if (!range.span().equals(span)) {
          doubts.addFirst(new Doubt(range, null));
        } else if (isAudit) {
          audited.add(range);
        }
      };
    };
  }

  /** Drops the doubts that builds have ended, and with the last of them the slice. */
  private void settle() {
    if (stage != Stage.LISTINGS || !toBuild.isEmpty() || hasMoved()) {
      return;
    }
    doubts.removeIf(
        doubt -> doubt.digest() != null && doubt.range().matches(doubt.digest(), withHashes));
    if (doubts.isEmpty()) {
      slice.forEach(ranges::removeIfEmpty);
      passed = slice.get(slice.size() - 1);
      stage =
          lastKey() != null ? Stage.NEXT_SLICE : hashes.hasOrphans() ? Stage.ORPHANS : Stage.DONE;
    }
  }

  private void findOrphans() {
    Page<String> page = hashes.orphans(nextOrphan, ORPHANS_PER_STEP);
    toBuild.addAll(page.items());
    nextOrphan = page.next();
    stage = nextOrphan == null ? Stage.DONE : Stage.ORPHANS;
  }

  /** A range can have grown without bounds, unseen. A walk reads it in pages. */
  private Step unlessTooSlow(Step step) {
    return () -> {
      try {
        Runnable effect = step.read();
        timeouts.set(0);
        return effect;
      } catch (SQLException e) {
        boolean keepsTimingOut =
            SqlErrors.isTooSlow(e) && timeouts.incrementAndGet() >= MOST_TIMEOUTS;
        if (!keepsTimingOut && !(e instanceof Digester.TooCostlyException)) {
          throw e;
        }
        log.warn(
            "The next pass reads every row, since digests cost too much: {}",
            SqlErrors.describe(e));
        return hashes::clear;
      }
    };
  }

  private boolean isAudited(Range range) {
    return withHashes
        && (range.id() + number + PASSES_PER_AUDIT / 2) % PASSES_PER_AUDIT == 0
        && !audited.contains(range);
  }

  private boolean hasMoved() {
    return slice.stream().anyMatch(Range::isRemoved) || !spansOf(slice).equals(spans);
  }

  private static List<Span> spansOf(List<Range> some) {
    return some.stream().map(Range::span).toList();
  }

  private static boolean isOversize(Range range, Digester digester) {
    return range.rows() > 2L * digester.rangeRows();
  }
}
