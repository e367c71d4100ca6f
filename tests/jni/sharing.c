#include <fcntl.h>

#include "common.h"

JNIEXPORT int shared_number = 77;

static jfieldID number_field(JNIEnv *env) {
    return JNI(GetFieldID, JNI(FindClass, "java/io/FileDescriptor"), "fd", "I");
}

NATIVE(void, Sharing_write, jclass class, jobject file, jstring text) {
    const char *bytes = JNI(GetStringUTFChars, text, NULL);
    dprintf(JNI(GetIntField, file, number_field(env)), "%s", bytes);
    JNI(ReleaseStringUTFChars, text, bytes);
}

NATIVE(jobject, Sharing_open, jclass class, jstring path) {
    jclass descriptor = JNI(FindClass, "java/io/FileDescriptor");
    jobject file = JNI(NewObject, descriptor, JNI(GetMethodID, descriptor, "<init>", "()V"));
    const char *bytes = JNI(GetStringUTFChars, path, NULL);
    JNI(SetIntField, file, number_field(env), open(bytes, O_RDONLY));
    JNI(ReleaseStringUTFChars, path, bytes);
    return file;
}

NATIVE(jlong, Sharing_allocate, jclass class, jint first, jint second) {
    int *block = malloc(2 * sizeof *block);
    block[0] = first;
    block[1] = second;
    return (jlong)block;
}

NATIVE(jint, Sharing_swap, jclass class, jlong address, jint value) {
    jint old = *(jint *)address;
    *(jint *)address = value;
    return old;
}

NATIVE(jlong, Sharing_addressOf, jclass class, jobject buffer) { return (jlong)JNI(GetDirectBufferAddress, buffer); }
