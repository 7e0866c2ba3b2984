package io.rowsync.engine.sweep;

import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.Page;
import io.rowsync.engine.ledger.Ledger;
import io.rowsync.engine.ledger.Ranges;
import io.rowsync.engine.ledger.RowHashes;
import io.rowsync.engine.ledger.Sent;
import io.rowsync.engine.scheduler.Step;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A pass that reads every row, a page at a time: first the database, ticking off each id found,
 * then the ledger, for ids without a tick. One over the documents fills the row hashes on its way.
 */
final class Walk implements Traversal {
  private enum Stage {
    KEYS,
    DOCUMENTS,
    /** The keys of a page are being built. */
    BUILDING,
    LEDGER,
    DONE
  }

  private static final int KEYS_PER_PAGE = 10_000;
  private static final int BATCHES_PER_PAGE = 4;
  private static final int LEDGER_LINES_PER_PAGE = 10_000;

  private final BitSet ticked = new BitSet();
  private final Deque<String> toBuild = new ArrayDeque<>();
  private final boolean mending;
  private final boolean seesEveryRow;
  private boolean wantsUnconfirmed;
  private Stage stage;
  private @Nullable String after;
  private Page<String> building = new Page<>(List.of(), null);
  private @Nullable Ranges filling;
  private long rows;

  private Walk(Stage stage, @Nullable String after, boolean mending) {
    this.stage = stage;
    this.after = after;
    this.mending = mending;
    this.seesEveryRow = after == null;
  }

  /** Visits only the ids that the ledger is unsure of. */
  static Walk unconfirmed() {
    Walk walk = new Walk(Stage.LEDGER, null, false);
    walk.wantsUnconfirmed = true;
    return walk;
  }

  static Walk keys() {
    return new Walk(Stage.KEYS, null, true);
  }

  static Walk documents(@Nullable String after, boolean mending) {
    return new Walk(Stage.DOCUMENTS, after, mending);
  }

  /** Goes on where an earlier walk has left the hashes. */
  static Walk toFill(RowHashes hashes, boolean mending) {
    Walk walk = documents(hashes.end(), mending);
    walk.filling = hashes.ranges();
    return walk;
  }

  @Override
  public boolean isDone() {
    return stage == Stage.DONE;
  }

  boolean hasReadEveryRow() {
    return stage == Stage.LEDGER || stage == Stage.DONE;
  }

  @Override
  public @Nullable String lastKey() {
    return hasReadEveryRow() ? null : after;
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public boolean seesEveryRow() {
    return seesEveryRow;
  }

  @Override
  public Step step(Subject subject) {
    return switch (stage) {
      case KEYS ->
          () -> {
            Page<String> page = subject.builder().keysAfter(after, KEYS_PER_PAGE);
            return () -> tickKeys(subject, page);
          };
      case DOCUMENTS ->
          subject.builder().keys() == DocumentBuilder.Keys.ANY_DOCUMENTS
              ? readKeys(subject)
              : subject.offer(() -> readDocuments(subject), ticked, mending);
      case BUILDING ->
          (toBuild.isEmpty() ? Step.withoutQueries(() -> {}) : subject.rebuild(toBuild, mending))
              .then(
                  () -> {
                    if (toBuild.isEmpty()) {
                      stage = Stage.DOCUMENTS;
                      tickKeys(subject, building);
                    }
                  });
      case LEDGER, DONE -> Step.withoutQueries(() -> scanLedger(subject));
    };
  }

  /**
   * A query goes by its keys, to see the rows that give no document. It takes many round trips for
   * each batch, so a load leaves its keys to the backlog, which has several batches under way.
   */
  private Step readKeys(Subject subject) {
    return () -> {
      DocumentBuilder builder = subject.builder();
      Page<String> page = builder.keysAfter(after, BATCHES_PER_PAGE * builder.batchSize());
      return () -> {
        fill(subject, page.items(), page.next(), place -> RowHashes.UNHASHED);
        page.items().forEach(mending ? toBuild::add : key -> subject.build(key, false));
        building = page;
        stage = Stage.BUILDING;
      };
    };
  }

  private Subject.Reading readDocuments(Subject subject) throws SQLException {
    Page<Document> page = subject.builder().documentsAfter(after);
    List<Document> documents = page.items();
    return new Subject.Reading(
        documents,
        unsettled -> {
          fill(
              subject,
              documents.stream().map(Document::key).toList(),
              page.next(),
              place ->
                  unsettled.contains(documents.get(place).key())
                      ? RowHashes.UNHASHED
                      : RowHashes.hashed(documents.get(place).rowHash()));
          passRows(subject, page);
        });
  }

  /** A table of one page is as cheap to read as to hash. */
  private void fill(
      Subject subject, List<String> keys, @Nullable String next, IntToLongFunction hashes) {
    if (after == null && next != null) {
      subject.hashes().begin(keys);
      filling = subject.hashes().ranges();
    }
    if (isFilling(subject)) {
      subject.hashes().append(keys, hashes);
    } else if (subject.hashes().ranges() != null) {
      keys.forEach(key -> subject.hashes().put(key, RowHashes.UNHASHED));
    }
  }

  private boolean isFilling(Subject subject) {
    return filling != null && filling.equals(subject.hashes().ranges());
  }

  private void scanLedger(Subject subject) {
    // Where building a few keys costs as much as building all, a whole batch is gathered first.
    DocumentBuilder builder = subject.builder();
    int wanted = builder.keys() == DocumentBuilder.Keys.NOT_CHEAPER ? builder.batchSize() : 0;
    do {
      Page<Ledger.Line> page =
          subject
              .ledger()
              .scan(
                  subject.owner(), after, LEDGER_LINES_PER_PAGE, line -> isSuspect(subject, line));
      page.items().forEach(subject::suspect);
      wanted -= page.items().size();
      after = page.next();
    } while (after != null && wanted > 0);
    if (after == null) {
      end(subject);
    }
  }

  /** A walk that was resumed has lost its first ticks, but the hashes know the keys of those. */
  private boolean isSuspect(Subject subject, Ledger.Line line) {
    Sent sent = line.sent();
    if (wantsUnconfirmed) {
      return sent.isUnconfirmed();
    }
    return !ticked.get(sent.slot())
        && (seesEveryRow
            || !subject.hashes().contains(sent.key(line.id()))
            || (!sent.otherKey().isEmpty()
                && subject.builder().keys() == DocumentBuilder.Keys.ONE_DOCUMENT_EACH));
  }

  private void tickKeys(Subject subject, Page<String> page) {
    subject.countRead(page.items().size());
    for (String key : page.items()) {
      List<Ledger.Line> lines = subject.ledger().linesOf(subject.owner(), key);
      lines.forEach(line -> ticked.set(line.sent().slot()));
      if (lines.isEmpty() && subject.builder().keys() == DocumentBuilder.Keys.ONE_DOCUMENT_EACH) {
        subject.build(key, true);
      }
    }
    passRows(subject, page);
  }

  private void passRows(Subject subject, Page<?> page) {
    rows += page.items().size();
    after = page.next();
    if (after == null) {
      if ((seesEveryRow || isFilling(subject))
          && subject.ledger().hasOthersThan(subject.owner(), ticked)) {
        stage = Stage.LEDGER;
      } else {
        end(subject);
      }
    }
  }

  private void end(Subject subject) {
    stage = Stage.DONE;
    if (isFilling(subject)) {
      subject.hashes().complete();
    }
  }
}
