/**
 * Nested SWEEP, SWEEP, Strobe and Painting, free of any database.
 *
 * <p>Source transactions are <em>changes</em>, numbered from 1 in the order in which they arrive.
 * An <em>alias</em> is one use of a table in a view. The one thing asked of the surroundings is
 * order: when a source answers, all of its changes that the answer reflects are in the {@link
 * org.ladle.view.algorithm.ChangeQueue}, and no other.
 */
package org.ladle.view.algorithm;
