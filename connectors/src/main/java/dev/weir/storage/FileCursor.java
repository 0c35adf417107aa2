package dev.weir.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/**
 * A file as a stream that can seek. Its failures are named and unchecked, so that a format's library can't mistake
 * them for damage in the file.
 */
public final class FileCursor extends InputStream {
    private final String path;
    private final SeekableByteChannel channel;
    private final long size;
    private long position;

    /** Makes something that goes on to own a cursor. */
    public interface Owner<T> {
        T take(FileCursor cursor) throws IOException;
    }

    /** Opens a file for a new owner, and closes it if that fails. */
    public static <T> T openFor(Storage storage, String path, Owner<T> owner) throws IOException {
        FileCursor cursor = new FileCursor(storage, path);
        try {
            return owner.take(cursor);
        } catch (IOException | RuntimeException | Error e) {
            cursor.close();
            throw e;
        }
    }

    public FileCursor(Storage storage, String path) {
        this.path = path;
        try {
            this.channel = storage.read(path);
            this.size = channel.size();
        } catch (IOException e) {
            throw Storages.failure(path, e);
        }
    }

    public long size() {
        return size;
    }

    public long position() {
        return position;
    }

    public void seek(long target) throws IOException {
        if (target < 0 || target > size) {
            throw new IOException("it points to byte " + target + " of " + size);
        }
        position = target;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        try {
            int count = channel.position(position).read(ByteBuffer.wrap(bytes, offset, length));
            position += Math.max(count, 0);
            return count;
        } catch (IOException e) {
            throw Storages.failure(path, e);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
