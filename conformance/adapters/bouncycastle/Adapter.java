import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.StringJoiner;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.*;
import org.bouncycastle.crypto.agreement.*;
import org.bouncycastle.crypto.digests.*;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.params.*;
import org.bouncycastle.crypto.signers.*;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.math.ec.*;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/** Bouncy Castle's lightweight API, on which its JCA provider is built. */
public final class Adapter {
    static final SecureRandom RANDOM = new SecureRandom();

    static Digest hash(String name) {
        return switch (name) {
            case "SHA-1" -> new SHA1Digest();
            case "SHA-224" -> new SHA224Digest();
            case "SHA-256" -> new SHA256Digest();
            case "SHA-384" -> new SHA384Digest();
            case "SHA-512" -> new SHA512Digest();
            case "SHA3-256" -> new SHA3Digest(256);
            default -> new SHA3Digest(512);
        };
    }

    static Object signOrVerify(Signer signer, CipherParameters key, byte[] data, byte[] sig) throws CryptoException {
        signer.init(sig == null, key);
        signer.update(data, 0, data.length);
        return sig == null ? signer.generateSignature() : signer.verifySignature(sig);
    }

    record Weierstrass(ECDomainParameters domain, Protocol.Json c) {
        /** A curve with code of its own is taken from there, as the provider does. */
        static Weierstrass of(String name, Protocol.Json c) {
            X9ECParameters curve = CustomNamedCurves.getByName(name);
            return new Weierstrass(new ECDomainParameters(curve != null ? curve : ECNamedCurveTable.getByName(name)), c);
        }

        BigInteger number(String name) {
            return new BigInteger(1, c.bytes(name));
        }

        ECPoint point(String name) {
            return domain.getCurve().decodePoint(c.bytes(name));
        }

        CipherParameters key() {
            CipherParameters key = c.bytes("private") == null ? new ECPublicKeyParameters(point("public"), domain)
                    : new ECPrivateKeyParameters(number("private"), domain);
            Protocol.startClock();
            return key;
        }

        byte[] agree(CipherParameters peer) {
            ECDHBasicAgreement agreement = new ECDHBasicAgreement();
            agreement.init(key());
            return BigIntegers.asUnsignedByteArray(agreement.getFieldSize(), agreement.calculateAgreement(peer));
        }

        Object ecdsa(DSAKCalculator nonces, DSAEncoding encoding) throws CryptoException {
            Signer signer = new DSADigestSigner(new ECDSASigner(nonces), new NullDigest(), encoding);
            return signOrVerify(signer, key(), c.bytes("digest"), c.bytes("sig"));
        }

        byte[] keygen() {
            ECKeyPairGenerator generator = new ECKeyPairGenerator();
            generator.init(new ECKeyGenerationParameters(domain, RANDOM));
            AsymmetricCipherKeyPair pair = generator.generateKeyPair();
            int size = BigIntegers.getUnsignedByteLength(domain.getN());
            byte[] secret = BigIntegers.asUnsignedByteArray(size, ((ECPrivateKeyParameters) pair.getPrivate()).getD());
            return Arrays.concatenate(secret, ((ECPublicKeyParameters) pair.getPublic()).getQ().getEncoded(false));
        }

        ECPoint compute(String op) {
            return switch (op) {
                case "add" -> point("p").add(point("q"));
                case "sub" -> point("p").subtract(point("q"));
                case "double" -> point("p").twice();
                case "mul" -> point("p").multiply(number("k"));
                case "mul_base" -> domain.getG().multiply(number("k"));
                case "mul_double" -> ECAlgorithms.sumOfTwoMultiplies(domain.getG(), number("k"), point("p"), number("l"));
                default -> point("p");
            };
        }

        Object run(String op) throws IOException, CryptoException {
            return switch (op) {
                case "keygen" -> keygen();
                case "ecdh" -> agree(new ECPublicKeyParameters(point("public"), domain));
                case "ecdh_spki" -> PublicKeyFactory.createKey(c.bytes("public")) instanceof ECPublicKeyParameters peer
                        ? agree(peer) : false;
                case "ecdsa_sign", "ecdsa_sign_digest" ->
                        ecdsa(new HMacDSAKCalculator(hash(c.text("hash"))), PlainDSAEncoding.INSTANCE);
                case "ecdsa_sign_random", "ecdsa_verify", "ecdsa_verify_digest" ->
                        ecdsa(new RandomDSAKCalculator(), PlainDSAEncoding.INSTANCE);
                case "ecdsa_verify_der" -> ecdsa(new RandomDSAKCalculator(), StandardDSAEncoding.INSTANCE);
                default -> compute(op).getEncoded(op.equals("compress"));
            };
        }
    }

    static byte[] xdh(boolean is448, String op, Protocol.Json c) {
        if (op.equals("keygen") && is448) {
            var key = new X448PrivateKeyParameters(RANDOM);
            return Arrays.concatenate(key.getEncoded(), key.generatePublicKey().getEncoded());
        }
        if (op.equals("keygen")) {
            var key = new X25519PrivateKeyParameters(RANDOM);
            return Arrays.concatenate(key.getEncoded(), key.generatePublicKey().getEncoded());
        }
        byte[] mine = c.bytes("private"), peer = c.bytes("public");
        RawAgreement agreement = is448 ? new X448Agreement() : new X25519Agreement();
        agreement.init(is448 ? new X448PrivateKeyParameters(mine) : new X25519PrivateKeyParameters(mine));
        byte[] secret = new byte[agreement.getAgreementSize()];
        agreement.calculateAgreement(is448 ? new X448PublicKeyParameters(peer) : new X25519PublicKeyParameters(peer), secret, 0);
        return secret;
    }

    static Object eddsa(boolean is448, String op, Protocol.Json c) throws CryptoException {
        byte[] seed = c.bytes("private"), raw = c.bytes("public"), context = c.bytes("context");
        if (op.equals("eddsa_public")) {
            return is448 ? new Ed448PrivateKeyParameters(seed).generatePublicKey().getEncoded()
                    : new Ed25519PrivateKeyParameters(seed).generatePublicKey().getEncoded();
        }
        Signer signer;
        if (op.endsWith("_ph")) {
            signer = is448 ? new Ed448phSigner(context) : new Ed25519phSigner(context);
        } else if (op.endsWith("_ctx")) {
            signer = is448 ? new Ed448Signer(context) : new Ed25519ctxSigner(context);
        } else {
            signer = is448 ? new Ed448Signer(new byte[0]) : new Ed25519Signer();
        }
        CipherParameters key;
        if (seed != null) {
            key = is448 ? new Ed448PrivateKeyParameters(seed) : new Ed25519PrivateKeyParameters(seed);
        } else {
            key = is448 ? new Ed448PublicKeyParameters(raw) : new Ed25519PublicKeyParameters(raw);
        }
        return signOrVerify(signer, key, c.bytes("msg"), c.bytes("sig"));
    }

    static Object run(Protocol.Json request, Protocol.Json c) throws GeneralSecurityException {
        String curve = request.text("curve"), op = request.text("op");
        try {
            return switch (request.text("model")) {
                case "montgomery" -> xdh(curve.endsWith("448"), op, c);
                case "edwards" -> eddsa(curve.endsWith("448"), op, c);
                default -> Weierstrass.of(curve, c).run(op);
            };
        } catch (IllegalArgumentException | IllegalStateException | IOException | CryptoException refusal) {
            throw new GeneralSecurityException(refusal); // these are how this API refuses
        }
    }

    public static void main(String[] arguments) throws Exception {
        // Operations that do not apply to a curve are ignored.
        String sec1 = "['decode','compress','add','sub','double','mul','mul_base','mul_double','ecdh','ecdh_spki',"
                + "'ecdsa_verify','ecdsa_verify_der','ecdsa_verify_digest','ecdsa_sign','ecdsa_sign_digest',"
                + "'ecdsa_sign_random','keygen']";
        String eddsa = "['eddsa_public','eddsa_sign','eddsa_verify','eddsa_sign_ctx','eddsa_verify_ctx',"
                + "'eddsa_sign_ph','eddsa_verify_ph']";
        StringJoiner supports = new StringJoiner(",", "{", "}");
        for (String curve : "P-224 P-256 P-384 P-521 secp256k1 brainpoolP256r1 brainpoolP384r1 brainpoolP512r1".split(" ")) {
            supports.add("'" + curve + "':" + sec1);
        }
        supports.add("'X25519':['xdh','keygen'],'X448':['xdh','keygen'],'Ed25519':" + eddsa + ",'Ed448':" + eddsa);
        String version = new BouncyCastleProvider().getVersionStr();
        Protocol.serve("Bouncy Castle", version, supports.toString().replace('\'', '"'), Adapter::run);
    }
}
