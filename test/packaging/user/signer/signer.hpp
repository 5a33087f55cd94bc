#pragma once

// Signs a message, and tells whether the signature holds for that message and for no other.
bool sign_and_verify();
