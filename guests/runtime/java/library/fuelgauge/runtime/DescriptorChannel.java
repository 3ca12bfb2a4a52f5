package fuelgauge.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SeekableByteChannel;

/** An open file as a channel. It stands in for FileChannel, which needs memory outside the heap. */
public final class DescriptorChannel implements SeekableByteChannel {
    private int descriptor;

    public DescriptorChannel(int descriptor) {
        this.descriptor = descriptor;
    }

    private int ifOpen() throws ClosedChannelException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
        return descriptor;
    }

    @Override
    public int read(ByteBuffer buffer) throws IOException {
        int count = Descriptors.readStream(ifOpen(), buffer.array(), buffer.arrayOffset() + buffer.position(),
                buffer.remaining());
        buffer.position(buffer.position() + Math.max(count, 0));
        return count;
    }

    @Override
    public int write(ByteBuffer buffer) throws IOException {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        Descriptors.write(ifOpen(), bytes, 0, bytes.length);
        return bytes.length;
    }

    @Override
    public long position() throws IOException {
        return Descriptors.checked(Descriptors.seek(ifOpen(), 0, Descriptors.FROM_HERE));
    }

    @Override
    public SeekableByteChannel position(long position) throws IOException {
        Descriptors.checked(Descriptors.seek(ifOpen(), position, Descriptors.FROM_START));
        return this;
    }

    @Override
    public long size() throws IOException {
        return Descriptors.status(ifOpen()).size();
    }

    @Override
    public SeekableByteChannel truncate(long size) throws IOException {
        Descriptors.checked(Descriptors.resize(ifOpen(), Math.min(size, size())));
        return position(Math.min(size, position()));
    }

    @Override
    public boolean isOpen() {
        return descriptor >= 0;
    }

    @Override
    public void close() {
        Wasi.fdClose(descriptor);
        descriptor = -1;
    }
}
