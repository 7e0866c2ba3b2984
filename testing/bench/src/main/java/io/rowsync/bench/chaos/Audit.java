package io.rowsync.bench.chaos;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Looks for lost changes while writes go on, before a fault has documents written again. A document
 * that differs may have a change on its way, but one that was lost differs at every look.
 */
final class Audit {
  private final Supplier<Differences> compare;
  private final int compared;
  private Map<String, String> suspects;

  /** Takes the first look. */
  Audit(Supplier<Differences> compare, Predicate<String> mayDiffer) {
    this.compare = compare;
    Differences first = compare.get();
    compared = first.compared();
    suspects = first.byAddress();
    suspects.keySet().removeIf(mayDiffer);
  }

  /** Looks again, and says whether every document has now been seen right at least once. */
  boolean passes() {
    if (!suspects.isEmpty()) {
      Map<String, String> differing = compare.get().byAddress();
      differing.keySet().retainAll(suspects.keySet());
      suspects = differing;
    }
    return suspects.isEmpty();
  }

  int compared() {
    return compared;
  }

  /** A line for each document that has never been right. */
  Collection<String> suspects() {
    return List.copyOf(suspects.values());
  }
}
