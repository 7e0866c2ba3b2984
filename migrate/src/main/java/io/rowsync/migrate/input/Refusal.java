package io.rowsync.migrate.input;

/** Something in a file that is wrong, or that would give other results in Rowsync. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Place place;

  Refusal(Place place, String reason) {
    super(reason);
    this.place = place;
  }

  public Place place() {
    return place;
  }
}
