package io.rowsync.migrate.input;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What an import has to say about the files that it reads. */
public final class Report {
  /** How much a finding matters. */
  public enum Kind {
    /** Nothing is written. */
    ERROR,
    /** The documents or the way they arrive will differ, or the user has a step to take. */
    CHECK,
    /** A setting that has no part to play any more. */
    UNNEEDED
  }

  private record Finding(Kind kind, Place place, String text) {}

  private final Set<Finding> findings = new LinkedHashSet<>();

  public void error(Place place, String text) {
    findings.add(new Finding(Kind.ERROR, place, text));
  }

  public void check(Place place, String text) {
    findings.add(new Finding(Kind.CHECK, place, text));
  }

  public void unneeded(Place place, String text) {
    findings.add(new Finding(Kind.UNNEEDED, place, text));
  }

  /** Notes a refusal and goes on, so that one run shows every error. */
  public void attempt(Runnable work) {
    try {
      work.run();
    } catch (Refusal refusal) {
      error(refusal.place(), String.valueOf(refusal.getMessage()));
    }
  }

  /** In the order of the files' lines. */
  public List<String> lines(Kind kind) {
    return findings.stream()
        .filter(finding -> finding.kind == kind)
        .sorted(
            Comparator.comparing((Finding finding) -> finding.place.file())
                .thenComparingInt(finding -> finding.place.line()))
        .map(finding -> finding.place + ": " + finding.text)
        .toList();
  }
}
