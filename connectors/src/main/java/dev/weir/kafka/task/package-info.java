/**
 * A stream's work on its partitions. Nothing here knows a consumer or a thread.
 *
 * <h2>Rows stay, keys travel</h2>
 *
 * A {@link dev.weir.kafka.task.SourceTask} finishes every record of its input partition itself, in order. It decodes a
 * record and holds its row ({@code RecordDecoder}), asks the lane of the row's key for a verdict ({@code LaneClient}),
 * and then writes, drops or rejects the row ({@code OutputStage}). Rows that wait for another worker are a {@code PackedRun}
 * meanwhile. A {@link dev.weir.kafka.task.LaneTask} keeps one share of the keys. It answers its own worker's sources
 * by a call, and all others through its partition of the shuffle topic.
 *
 * <h2>Why each row comes out once</h2>
 *
 * <ol>
 *   <li>A worker commits all that it has done in one transaction: output, rejects, questions, verdicts, the changelog and
 *       the offsets. Others read only what has committed, so nobody acts on a question or a verdict that is undone later.
 *   <li>A source's offset, ledger and watermark cover only finished messages. After a fault it reads its waiting rows
 *       again, and asks again.
 *   <li>Asking again gets the same verdict, because a kept key notes its row's position, and that row is told to keep it
 *       again. Answers carry the asker's epoch, so those meant for its former self are ignored. Until a lane has
 *       answered it once, it asks even its own worker's lanes through their inboxes, behind its former self's questions.
 *   <li>If the job or the offset has changed meanwhile, a row that was granted a key may never come back. The source then
 *       starts a new {@link dev.weir.kafka.stored.Generation}, and has every lane revoke those grants before it asks.
 *   <li>A lane expires keys only behind the times that all sources have committed ({@code ExpiryTracker}), so the keys
 *       that a waiting row needs are still there. A row that would need expired keys is late, never an unchecked pass.
 * </ol>
 *
 * <h2>Why it keeps moving</h2>
 *
 * Waiting rows are bounded in bytes, and that bound pauses only the input. Lanes never wait for anything, and a worker
 * commits early while questions or verdicts are in its transaction. So sources stall only while a lane has no worker or
 * is being restored.
 */
package dev.weir.kafka.task;
