package io.rowsync.engine.ledger;

import io.rowsync.documents.build.Digester.Digest;
import io.rowsync.documents.build.Digester.Span;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stretch of keys, with the digest that the database should give for it. */
public final class Range {
  /** A range in a checkpoint. */
  record Saved(
      int id,
      int next,
      @Nullable String through,
      long rows,
      long keySum,
      int hashSum,
      long unhashed) {}

  int id;
  @Nullable String through;
  @Nullable Range previous;
  @Nullable Range next;
  boolean isRemoved;
  long rows;
  long keySum;
  int hashSum;
  long unhashed;

  Range(int id, @Nullable String through) {
    this.id = id;
    this.through = through;
  }

  Range(Saved saved) {
    this(saved.id, saved.through);
    rows = saved.rows;
    keySum = saved.keySum;
    hashSum = saved.hashSum;
    unhashed = saved.unhashed;
  }

  public int id() {
    return id;
  }

  public Span span() {
    return new Span(previous == null ? null : previous.through, through);
  }

  public boolean isRemoved() {
    return isRemoved;
  }

  public long rows() {
    return rows;
  }

  /** Whether it has keys whose documents were last built without a hash. */
  public boolean hasUnhashed() {
    return unhashed > 0;
  }

  public boolean matches(Digest digest, boolean withHashes) {
    return rows == digest.rows()
        && keySum == digest.keySum()
        && (!withHashes || (unhashed == 0 && hashSum == digest.hashSum()));
  }

  /** If one integer key has come or gone, the difference of the sums is that key. */
  public Optional<String> oddKeyOut(Digest digest) {
    long more = digest.rows() - rows;
    return Math.abs(more) == 1
        ? Optional.of(Long.toString(more * (digest.keySum() - keySum)))
        : Optional.empty();
  }

  Saved saved() {
    return new Saved(id, next == null ? 0 : next.id, through, rows, keySum, hashSum, unhashed);
  }
}
