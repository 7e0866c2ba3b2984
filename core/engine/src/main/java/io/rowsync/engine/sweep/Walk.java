package io.rowsync.engine.sweep;

import io.rowsync.database.Database;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.Page;
import io.rowsync.engine.ledger.Ledger;
import io.rowsync.engine.ledger.Sent;
import io.rowsync.engine.scheduler.Step;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a document definition, a page at a time: first the database, ticking off each id
 * found, then the ledger, for ids without a tick. The first load is such a pass.
 */
public final class Walk {
  /** The definition that is walked. */
  public interface Subject {
    DocumentBuilder builder();

    Ledger ledger();

    int owner();

    /** Reads a page, sends those that differ from the ledger, and ticks all of them off. */
    Step offer(Database.Work<Reading> reading, BitSet ticked, boolean mending);

    /** Has the key built. The walk gets no further step before that is done. */
    void build(String key, boolean mending);

    /** The id may be gone, or wrong. */
    void suspect(Ledger.Line line);
  }

  /** The documents of a page, and what to do once they have been offered. */
  public record Reading(List<Document> documents, Runnable then) {}

  private enum Stage {
    KEYS,
    DOCUMENTS,
    /** The keys of a page are being built, several batches at a time. */
    BUILDING,
    LEDGER,
    DONE
  }

  private static final int KEYS_PER_PAGE = 10_000;
  private static final int BATCHES_PER_PAGE = 4;
  private static final int LEDGER_LINES_PER_PAGE = 10_000;

  private final BitSet ticked = new BitSet();
  private final boolean mending;
  private final boolean seesEveryRow;
  private Predicate<Sent> suspicious = sent -> !ticked.get(sent.slot());
  private Stage stage;
  private @Nullable String after;
  private Page<String> building = new Page<>(List.of(), null);
  private long rows;

  private Walk(Stage stage, @Nullable String after, boolean mending) {
    this.stage = stage;
    this.after = after;
    this.mending = mending;
    this.seesEveryRow = after == null;
  }

  static Walk firstLoad(@Nullable String after) {
    return new Walk(Stage.DOCUMENTS, after, false);
  }

  /** Visits only the ids that the ledger is unsure of. */
  static Walk unconfirmed() {
    Walk walk = new Walk(Stage.LEDGER, null, false);
    walk.suspicious = Sent::isUnconfirmed;
    return walk;
  }

  static Walk keys() {
    return new Walk(Stage.KEYS, null, true);
  }

  static Walk documents(@Nullable String after) {
    return new Walk(Stage.DOCUMENTS, after, true);
  }

  boolean isDone() {
    return stage == Stage.DONE;
  }

  boolean hasReadEveryRow() {
    return stage == Stage.LEDGER || stage == Stage.DONE;
  }

  /** The last key read, while rows are being read. */
  @Nullable String lastKey() {
    return hasReadEveryRow() ? null : after;
  }

  long rows() {
    return rows;
  }

  /** Whether it began at the first row. If not, it cannot tell which rows are gone. */
  boolean seesEveryRow() {
    return seesEveryRow;
  }

  /** Takes one page. */
  Step step(Subject subject) {
    return switch (stage) {
      case KEYS ->
          () -> {
            Page<String> page = subject.builder().keysAfter(after, KEYS_PER_PAGE);
            return () -> {
              page.items().forEach(key -> tickKey(subject, key));
              passRows(subject, page);
            };
          };
      case DOCUMENTS ->
          !mending && subject.builder().keys() == DocumentBuilder.Keys.ANY_DOCUMENTS
              ? buildByKeys(subject)
              : subject.offer(() -> readDocuments(subject), ticked, mending);
      case BUILDING ->
          Step.withoutQueries(
              () -> {
                building.items().forEach(key -> tickKey(subject, key));
                stage = Stage.DOCUMENTS;
                passRows(subject, building);
              });
      case LEDGER, DONE -> Step.withoutQueries(() -> scanLedger(subject));
    };
  }

  /** A query takes many round trips for each batch, so a load has several batches under way. */
  private Step buildByKeys(Subject subject) {
    return () -> {
      DocumentBuilder builder = subject.builder();
      Page<String> page = builder.keysAfter(after, BATCHES_PER_PAGE * builder.batchSize());
      return () -> {
        page.items().forEach(key -> subject.build(key, false));
        building = page;
        stage = Stage.BUILDING;
      };
    };
  }

  private Reading readDocuments(Subject subject) throws SQLException {
    DocumentBuilder builder = subject.builder();
    if (seesEveryRow || builder.keys() != DocumentBuilder.Keys.ANY_DOCUMENTS) {
      Page<Document> page = builder.documentsAfter(after);
      return new Reading(page.items(), () -> passRows(subject, page));
    }
    // A sweep that was resumed goes by the keys, to see the rows that no longer give a document.
    Page<String> keys = builder.keysAfter(after, builder.batchSize());
    if (keys.items().isEmpty()) {
      return new Reading(List.of(), () -> passRows(subject, keys));
    }
    DocumentBuilder.Built built = builder.build(keys.items());
    List<String> read = built.keysRead();
    String next = read.size() == keys.items().size() ? keys.next() : read.get(read.size() - 1);
    return new Reading(
        built.documents(),
        () -> {
          read.stream()
              .flatMap(key -> subject.ledger().linesOf(subject.owner(), key).stream())
              .filter(line -> suspicious.test(line.sent()))
              .forEach(subject::suspect);
          passRows(subject, new Page<>(read, next));
        });
  }

  private void scanLedger(Subject subject) {
    // Where building a few keys costs as much as building all, a whole batch is gathered first.
    DocumentBuilder builder = subject.builder();
    int wanted = builder.keys() == DocumentBuilder.Keys.NOT_CHEAPER ? builder.batchSize() : 0;
    do {
      Page<Ledger.Line> page =
          subject.ledger().scan(subject.owner(), after, LEDGER_LINES_PER_PAGE, suspicious);
      page.items().forEach(subject::suspect);
      wanted -= page.items().size();
      after = page.next();
    } while (after != null && wanted > 0);
    stage = after == null ? Stage.DONE : Stage.LEDGER;
  }

  private void tickKey(Subject subject, String key) {
    List<Ledger.Line> lines = subject.ledger().linesOf(subject.owner(), key);
    for (Ledger.Line line : lines) {
      ticked.set(line.sent().slot());
    }
    if (lines.isEmpty() && subject.builder().keys() == DocumentBuilder.Keys.ONE_DOCUMENT_EACH) {
      subject.build(key, true);
    }
  }

  private void passRows(Subject subject, Page<?> page) {
    rows += page.items().size();
    after = page.next();
    if (after == null) {
      stage =
          seesEveryRow && subject.ledger().hasOthersThan(subject.owner(), ticked)
              ? Stage.LEDGER
              : Stage.DONE;
    }
  }
}
