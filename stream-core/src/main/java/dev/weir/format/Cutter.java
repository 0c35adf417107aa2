package dev.weir.format;

import dev.weir.error.BadRecordException;
import dev.weir.error.RecordError;
import dev.weir.format.scalar.Bytes;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a text file into chunks. Where a record ends never depends on where a block of the file ends. */
final class Cutter implements ChunkReader {
    /** How much of a record that is too large goes to the rejects. */
    private static final int KEPT_OF_LARGE_RECORD = 1024;
    /** A chunk's rows are held together, so a file of tiny records gets smaller chunks. */
    private static final int MAX_RECORDS = 16_384;

    private final Window input;
    private final Framing framing;
    private final DecoderPool decoders;

    private long nextRecord = 1;
    private int expectedRecords = 64;
    private boolean afterCarriageReturn;
    private boolean inLargeRecord;

    Cutter(Window input, Framing framing, Supplier<Decoder> decoders) {
        this.input = input;
        this.framing = framing;
        this.decoders = new DecoderPool(decoders);
    }

    @Override
    public @Nullable TextChunk next() throws IOException {
        while (true) {
            TextChunk chunk = new TextChunk(input.bytes, nextRecord, input.line, expectedRecords, decoders);
            fill(chunk);
            if (chunk.size() > 0) {
                nextRecord += chunk.size();
                expectedRecords = chunk.size() + chunk.size() / 8;
                return chunk;
            }
            if (input.ended) {
                return null;
            }
            input.readOn();
        }
    }

    private void fill(TextChunk chunk) {
        byte[] bytes = input.bytes;
        if (inLargeRecord) {
            input.position = Bytes.findBreak(bytes, input.position, input.limit);
            inLargeRecord = input.remaining() == 0;
        }
        int start = input.position;
        while (input.remaining() > 0) {
            byte first = bytes[input.position];
            if (Bytes.isBreak(first)) {
                input.line += first == '\n' && afterCarriageReturn ? 0 : 1;
                input.position++;
            } else if (isFull(chunk, start) || !cutPiece(chunk)) {
                return;
            }
            afterCarriageReturn = first == '\r';
        }
        String unfinished = input.ended ? framing.unfinished() : null;
        if (unfinished != null) {
            chunk.addBad(input.limit, input.limit, input.line, Refusals.malformed(unfinished));
        }
    }

    private boolean isFull(TextChunk chunk, int start) {
        return chunk.size() == MAX_RECORDS || (input.position - start > Window.BLOCK_BYTES && chunk.size() > 0);
    }

    /** Returns false if the chunk must end here. */
    private boolean cutPiece(TextChunk chunk) {
        int from = input.position;
        boolean clamped = input.remaining() > input.maxRecordBytes;
        int limit = clamped ? from + input.maxRecordBytes + 1 : input.limit;
        int end = framing.end(input.bytes, from, limit, input.ended && !clamped);
        if (end == Framing.MORE && clamped && framing.settleStyle(input.bytes, from, limit)) {
            end = framing.end(input.bytes, from, limit, false);
        }
        if (end == Framing.MORE) {
            if (clamped) {
                cutLargeRecord(chunk, from, limit);
            }
            return false;
        }
        if (!framing.filler) {
            chunk.add(from, end, input.line);
        }
        moveTo(end);
        return true;
    }

    private void cutLargeRecord(TextChunk chunk, int from, int limit) {
        int end = framing.end(input.bytes, from, limit, true);
        String reason = Refusals.tooLarge(input.maxRecordBytes);
        if (!framing.resumesAtNextLine()) {
            if (chunk.size() > 0) {
                return;
            }
            throw input.failure(
                    RecordError.RECORD_TOO_LARGE, input.line, reason + " The records after it can't be found.");
        }
        inLargeRecord = end == limit;
        chunk.addBad(
                from,
                inLargeRecord ? Math.min(end, from + KEPT_OF_LARGE_RECORD) : end,
                input.line,
                new BadRecordException(
                        RecordError.RECORD_TOO_LARGE,
                        inLargeRecord ? reason : reason + " Perhaps a quote is never closed."));
        moveTo(end);
        afterCarriageReturn = false;
    }

    private void moveTo(int end) {
        if (framing.multiLine) {
            input.line += Bytes.countBreaks(input.bytes, input.position, end);
        }
        input.position = end;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
