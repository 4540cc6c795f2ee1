// Package secret says which texts are credentials, and makes and compares decoys. It renders nothing.
//
// A decoy has the shape of a secret, and another letter or digit in each place. Whoever renders a chart a second time,
// with a decoy for each secret, learns which text comes from a secret: exactly that which comes out otherwise. This
// holds through b64enc, indent, a post-renderer and a rule's message, and a harmless word that happens to equal a secret
// stays as it is.
//
// A decoy is easily turned back into its secret, so it must never be shown either.
package secret
