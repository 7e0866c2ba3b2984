package io.rowsync.engine.sync;

import io.rowsync.database.Database;
import io.rowsync.documents.plan.Plan;

/**
 * A table or query that gives documents, and the topic that they go to.
 *
 * @param isMatched whether only a pattern selects it. Until it has first been planned, it then
 *     waits for what it lacks, such as a grant, without failing the task.
 * @param planner fits it to the database as that is at the time
 */
public record Definition(
    String name, String topic, boolean isMatched, Database.Work<Plan> planner) {}
