package io.flinkndf.core;

import io.flinkndf.core.internal.Header;
import io.flinkndf.core.internal.OptionsCodec;
import io.flinkndf.core.internal.Parameters;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * Reads and writes model files: a signature, the format version, the length, then the schema, options, notes
 * and each member's options and parameters, and last a CRC-32C of all that precedes it.
 */
public final class ModelFile {
    /** As in PNG, the high byte and the line ends show damage by a text-mode transfer. */
    private static final byte[] SIGNATURE = {(byte) 0x89, 'N', 'D', 'F', '\r', '\n', 0x1a, '\n'};

    private static final int FORMAT_VERSION = 1;
    private static final int LENGTH_AT = SIGNATURE.length + Integer.BYTES;
    private static final int BODY_AT = LENGTH_AT + Integer.BYTES;

    private ModelFile() {}

    public static byte[] toBytes(Model model) {
        Output out = new Output(model.sizeInBytes() + 4096);
        out.putLong(view(SIGNATURE).getLong()).putInt(FORMAT_VERSION).putInt(0);
        Header.writeSchema(out, model.schema());
        OptionsCodec.write(out, model.options());
        out.putInt(model.notes().size());
        model.notes().forEach((name, text) -> out.putString(name).putString(text));
        out.putInt(model.memberParameters().size());
        for (Parameters member : model.memberParameters()) {
            OptionsCodec.write(out, member.options);
            member.write(out);
        }
        byte[] bytes = out.putInt(0).toBytes();
        view(bytes).putInt(LENGTH_AT, bytes.length).putInt(bytes.length - Integer.BYTES, checksum(bytes));
        return bytes;
    }

    /**
     * Returns the model that the bytes hold.
     *
     * @throws ModelFormatException if they are no model file, or one that is truncated, altered or newer
     */
    public static Model fromBytes(byte[] bytes) {
        int length = declaredLength(bytes);
        if (bytes.length < length) {
            throw new ModelFormatException("the model file is truncated: " + bytes.length + " of " + length + " bytes");
        }
        if (bytes.length > length || view(bytes).getInt(length - Integer.BYTES) != checksum(bytes)) {
            throw new ModelFormatException("the model file was altered: its checksum does not match");
        }
        Input in = new Input(bytes, BODY_AT);
        Schema schema = Header.readSchema(in);
        LearnerOptions options = OptionsCodec.read(in);
        Map<String, String> notes = new HashMap<>();
        for (int left = in.getCount(8); left > 0; left--) {
            notes.put(in.getString(), in.getString());
        }
        List<Parameters> members = new ArrayList<>();
        for (int left = in.getCount(8); left > 0; left--) {
            members.add(new Parameters(schema, OptionsCodec.read(in), in));
        }
        return new Model(options, members, notes);
    }

    /** Writes atomically: a reader finds the old file or the whole new one. */
    public static void write(Model model, Path file) throws IOException {
        Path partial = file.resolveSibling("." + UUID.randomUUID() + ".partial");
        try {
            Files.write(partial, toBytes(model), StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Reads a file; see {@link #fromBytes}. */
    public static Model read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in);
        } catch (ModelFormatException e) {
            throw new ModelFormatException(file + ": " + e.getMessage(), e);
        }
    }

    /** Reads a stream, refusing one that is no model file without reading it all. */
    public static Model read(InputStream in) throws IOException {
        byte[] start = in.readNBytes(BODY_AT);
        byte[] rest = in.readNBytes(declaredLength(start) - BODY_AT + 1);
        return fromBytes(
                ByteBuffer.allocate(BODY_AT + rest.length).put(start).put(rest).array());
    }

    private static int declaredLength(byte[] bytes) {
        int known = Math.min(bytes.length, SIGNATURE.length);
        if (!Arrays.equals(bytes, 0, known, SIGNATURE, 0, known)) {
            throw new ModelFormatException("this is not a model file");
        }
        if (bytes.length < BODY_AT) {
            throw new ModelFormatException("the model file is truncated: " + bytes.length + " bytes");
        }
        Header.requireKnownFormat(view(bytes).getInt(SIGNATURE.length), FORMAT_VERSION);
        int length = view(bytes).getInt(LENGTH_AT);
        if (length <= BODY_AT) {
            throw new ModelFormatException("the model file was altered: its length is impossible");
        }
        return length;
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length - Integer.BYTES);
        return (int) crc.getValue();
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
