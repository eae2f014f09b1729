import java.io.ByteArrayOutputStream;
import java.security.*;
import java.security.interfaces.*;
import java.security.spec.*;
import java.util.HexFormat;
import java.util.StringJoiner;
import javax.crypto.KeyAgreement;
import org.ietf.jgss.Oid;

/** The JDK's providers, or any that java.security puts first. Keys are wrapped as SPKI and PKCS#8. */
public final class Adapter {
    static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream body = new ByteArrayOutputStream(), out = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            body.writeBytes(part);
        }
        int n = body.size();
        out.write(tag);
        out.writeBytes(n < 128 ? new byte[] {(byte) n}
                : n < 256 ? new byte[] {(byte) 0x81, (byte) n} : new byte[] {(byte) 0x82, (byte) (n >> 8), (byte) n});
        out.writeBytes(body.toByteArray());
        return out.toByteArray();
    }

    record Keys(String family, byte[] algorithm) {
        static Keys of(Protocol.Json request) throws Exception {
            byte[] oid = new Oid(request.text("oid")).getDER();
            return switch (request.text("model")) {
                case "montgomery" -> new Keys("XDH", der(0x30, oid));
                case "edwards" -> new Keys("EdDSA", der(0x30, oid));
                default -> new Keys("EC", der(0x30, new Oid("1.2.840.10045.2.1").getDER(), oid));
            };
        }

        PublicKey fromSpki(byte[] spki) throws GeneralSecurityException {
            return KeyFactory.getInstance(family).generatePublic(new X509EncodedKeySpec(spki));
        }

        PublicKey publicKey(byte[] raw) throws GeneralSecurityException {
            return fromSpki(der(0x30, algorithm, der(0x03, new byte[1], raw)));
        }

        PrivateKey privateKey(byte[] raw) throws GeneralSecurityException {
            byte[] inner = family.equals("EC") ? der(0x30, der(0x02, new byte[] {1}), der(0x04, raw)) : der(0x04, raw);
            byte[] pkcs8 = der(0x30, der(0x02, new byte[1]), algorithm, der(0x04, inner));
            return KeyFactory.getInstance(family).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
        }
    }

    static byte[] agree(String scheme, PrivateKey mine, PublicKey theirs) throws GeneralSecurityException {
        KeyAgreement agreement = KeyAgreement.getInstance(scheme);
        Protocol.startClock();
        agreement.init(mine);
        agreement.doPhase(theirs, true);
        return agreement.generateSecret();
    }

    static byte[] sign(String scheme, Keys keys, Protocol.Json c) throws GeneralSecurityException {
        Signature signer = Signature.getInstance(scheme);
        signer.initSign(keys.privateKey(c.bytes("private")));
        Protocol.startClock();
        signer.update(c.bytes("msg"));
        return signer.sign();
    }

    static boolean verify(String scheme, Keys keys, Protocol.Json c, String data) throws GeneralSecurityException {
        Signature verifier = Signature.getInstance(scheme);
        verifier.initVerify(keys.publicKey(c.bytes("public")));
        verifier.update(c.bytes(data));
        return verifier.verify(c.bytes("sig"));
    }

    static byte[] keygen(Keys keys, Protocol.Json request) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(keys.family());
        String name = request.text("curve").replace("curve", "X").replace("edwards", "Ed");
        generator.initialize(keys.family().equals("EC") ? new ECGenParameterSpec(name) : new NamedParameterSpec(name));
        KeyPair pair = generator.generateKeyPair();
        byte[] secret;
        int publicSize;
        if (pair.getPrivate() instanceof ECPrivateKey key) {
            int size = (key.getParams().getOrder().bitLength() + 7) / 8;
            secret = HexFormat.of().parseHex(String.format("%0" + 2 * size + "x", key.getS()));
            publicSize = 1 + 2 * size;
        } else {
            secret = pair.getPrivate() instanceof XECPrivateKey key ? key.getScalar().orElseThrow()
                    : ((EdECPrivateKey) pair.getPrivate()).getBytes().orElseThrow();
            publicSize = secret.length;
        }
        // The raw public key ends its SubjectPublicKeyInfo.
        byte[] spki = pair.getPublic().getEncoded();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(secret);
        out.write(spki, spki.length - publicSize, publicSize);
        return out.toByteArray();
    }

    static Object run(Protocol.Json request, Protocol.Json c) throws Exception {
        Keys keys = Keys.of(request);
        String ecdsa = (c.text("hash") == null ? "NONE" : c.text("hash").replace("SHA-", "SHA")) + "withECDSA";
        return switch (request.text("op")) {
            case "ecdh" -> agree("ECDH", keys.privateKey(c.bytes("private")), keys.publicKey(c.bytes("public")));
            case "ecdh_spki" -> agree("ECDH", keys.privateKey(c.bytes("private")), keys.fromSpki(c.bytes("public")));
            case "xdh" -> agree("XDH", keys.privateKey(c.bytes("private")), keys.publicKey(c.bytes("public")));
            case "ecdsa_verify" -> verify(ecdsa + "inP1363Format", keys, c, "msg");
            case "ecdsa_verify_der" -> verify(ecdsa, keys, c, "msg");
            case "ecdsa_verify_digest" -> verify(ecdsa + "inP1363Format", keys, c, "digest");
            case "ecdsa_sign_random" -> sign(ecdsa + "inP1363Format", keys, c);
            case "keygen" -> keygen(keys, request);
            case "eddsa_sign" -> sign("EdDSA", keys, c);
            case "eddsa_verify" -> verify("EdDSA", keys, c, "msg");
            default -> throw new UnsupportedOperationException("not written");
        };
    }

    public static void main(String[] arguments) throws Exception {
        // Operations that do not apply to a curve are ignored, so one list serves all.
        String ops = "['ecdh','ecdh_spki','xdh','ecdsa_verify','ecdsa_verify_der','ecdsa_verify_digest',"
                + "'keygen','ecdsa_sign_random','eddsa_sign','eddsa_verify']";
        StringJoiner supports = new StringJoiner(",", "{", "}");
        for (String curve : "P-256 P-384 P-521 X25519 X448 Ed25519 Ed448".split(" ")) {
            supports.add("'" + curve + "':" + ops);
        }
        String name = "Java " + KeyFactory.getInstance("EC").getProvider().getName();
        Protocol.serve(name, System.getProperty("java.version"), supports.toString().replace('\'', '"'), Adapter::run);
    }
}
