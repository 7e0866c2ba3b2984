/** What it takes to bring connectors and indices to the state that their files describe. */
@NullMarked
package io.rowsync.cli.plan;

import org.jspecify.annotations.NullMarked;
