package io.rowsync.migrate.generate;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the old tool's files do not say.
 *
 * @param zone that of the machine where the old tool ran; null for this one's
 * @param elasticsearch replaces the files' nodes, unless empty
 * @param capture empty for the old tool's way
 */
public record Choices(
    String kafka, @Nullable ZoneId zone, List<String> elasticsearch, Optional<String> capture) {}
