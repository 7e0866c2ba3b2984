package io.rowsync.source.sweep;

import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.Page;
import io.rowsync.source.ledger.Ledger;
import io.rowsync.source.ledger.Sent;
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

    /** Sends those that differ from the ledger, and ticks all of them off. */
    void offer(List<Document> documents, BitSet ticked, boolean mending) throws SQLException;

    /** The key has a row, but no document yet. */
    void missing(String key);

    /** The id may be gone, or wrong. */
    void suspect(Ledger.Line line);
  }

  private enum Stage {
    KEYS,
    DOCUMENTS,
    LEDGER,
    DONE
  }

  private static final int LEDGER_LINES_PER_PAGE = 10_000;

  private final BitSet ticked = new BitSet();
  private final boolean mending;
  private final boolean seesEveryRow;
  private Predicate<Sent> suspicious = sent -> !ticked.get(sent.slot());
  private Stage stage;
  private @Nullable String after;
  private long rows;

  private Walk(Stage stage, @Nullable String after, boolean mending) {
    this.stage = stage;
    this.after = after;
    this.mending = mending;
    this.seesEveryRow = after == null;
  }

  public static Walk firstLoad(@Nullable String after) {
    return new Walk(Stage.DOCUMENTS, after, false);
  }

  /** Visits only the ids that the ledger is unsure of. */
  public static Walk doubts() {
    Walk walk = new Walk(Stage.LEDGER, null, false);
    walk.suspicious = Sent::isInDoubt;
    return walk;
  }

  static Walk keys() {
    return new Walk(Stage.KEYS, null, true);
  }

  static Walk documents() {
    return new Walk(Stage.DOCUMENTS, null, true);
  }

  public boolean isDone() {
    return stage == Stage.DONE;
  }

  public boolean hasReadEveryRow() {
    return stage == Stage.LEDGER || stage == Stage.DONE;
  }

  /** The last key read, while rows are being read. */
  public @Nullable String lastKey() {
    return hasReadEveryRow() ? null : after;
  }

  public long rows() {
    return rows;
  }

  /** Takes one page. After an exception the same page is taken again. */
  public void step(Subject subject) throws SQLException {
    switch (stage) {
      case KEYS -> {
        Page<String> page = subject.builder().keysAfter(after);
        page.items().forEach(key -> tickKey(subject, key));
        passRows(subject, page);
      }
      case DOCUMENTS -> {
        Page<Document> page = subject.builder().documentsAfter(after);
        subject.offer(page.items(), ticked, mending);
        passRows(subject, page);
      }
      case LEDGER -> scanLedger(subject);
      case DONE -> {}
    }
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
      subject.missing(key);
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
