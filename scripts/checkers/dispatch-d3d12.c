/* Runs DXIL compute shaders through Direct3D 12, as vkd3d implements it, for `conformance::run`.
 *
 * A request is decimal words: the number of workgroups (3); the container's length and words; the
 * number of buffers; and for each buffer its register's letter, space and number, whether it is the
 * result, and its length and words. `conformance/src/run/worker.rs` describes the answers.
 */
#define COBJMACROS
#define INITGUID
#define WIDL_C_INLINE_WRAPPERS
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkd3d_windows.h>
#include <vkd3d_d3d12.h>
#include <vkd3d_utils.h>

enum { MOST_BUFFERS = 8 };

/* After a failure the harness starts another process, so nothing is released. */
#define CHECK(call) check(call, #call)
static void check(HRESULT result, const char *call) {
    if (SUCCEEDED(result)) return;
    printf("failed %.*s gives %#x\n", (int)strcspn(call, "("), call, (unsigned)result);
    exit(1);
}

typedef struct { UINT length, *words; } Words;
typedef struct { UINT letter, space, number, is_result; Words contents; ID3D12Resource *resource; } Buffer;
typedef struct { UINT groups[3], count; Words code; Buffer buffers[MOST_BUFFERS]; } Request;

static ID3D12Device *device;
static ID3D12CommandQueue *queue;

static UINT read_word(void) {
    UINT word;
    if (scanf("%u", &word) != 1) exit(!feof(stdin));
    return word;
}

static Words read_words(void) {
    Words read = {.length = read_word()};
    read.words = calloc(read.length, sizeof *read.words);
    if (!read.words) check(E_OUTOFMEMORY, "calloc");
    for (UINT i = 0; i < read.length; i++) read.words[i] = read_word();
    return read;
}

static Request read_request(void) {
    Request request = {0};
    for (int axis = 0; axis < 3; axis++) request.groups[axis] = read_word();
    request.code = read_words();
    request.count = read_word();
    if (request.count > MOST_BUFFERS) check(E_INVALIDARG, "the number of buffers");
    for (Buffer *buffer = request.buffers; buffer < request.buffers + request.count; buffer++) {
        buffer->letter = read_word();
        buffer->space = read_word();
        buffer->number = read_word();
        buffer->is_result = read_word();
        buffer->contents = read_words();
    }
    return request;
}

/* A descriptor table of one descriptor for each buffer, since a root descriptor has no length. */
static ID3D12RootSignature *root_signature(const Request *request) {
    D3D12_DESCRIPTOR_RANGE ranges[MOST_BUFFERS];
    for (UINT i = 0; i < request->count; i++) {
        const Buffer *buffer = &request->buffers[i];
        D3D12_DESCRIPTOR_RANGE_TYPE type = buffer->letter == 'u'   ? D3D12_DESCRIPTOR_RANGE_TYPE_UAV
                                           : buffer->letter == 't' ? D3D12_DESCRIPTOR_RANGE_TYPE_SRV
                                                                   : D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
        ranges[i] = (D3D12_DESCRIPTOR_RANGE){type, 1, buffer->number, buffer->space, i};
    }
    D3D12_ROOT_PARAMETER table = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                                  .DescriptorTable = {request->count, ranges}};
    D3D12_ROOT_SIGNATURE_DESC description = {.NumParameters = request->count > 0, .pParameters = &table};
    ID3DBlob *blob;
    ID3D12RootSignature *root;
    CHECK(D3D12SerializeRootSignature(&description, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL));
    CHECK(ID3D12Device_CreateRootSignature(device, 0, ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob),
                                           &IID_ID3D12RootSignature, (void **)&root));
    ID3D10Blob_Release(blob);
    return root;
}

static UINT *mapped(const Buffer *buffer) {
    void *words;
    CHECK(ID3D12Resource_Map(buffer->resource, 0, NULL, &words));
    return words;
}

/* Makes the buffer in memory that the host can map, fills it, and writes its descriptor. */
static void create_buffer(Buffer *buffer, D3D12_CPU_DESCRIPTOR_HANDLE descriptor) {
    const UINT alignment = D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT;
    UINT length = buffer->contents.length, bytes = (4 * length + alignment - 1) / alignment * alignment;
    D3D12_HEAP_PROPERTIES heap = {.Type = D3D12_HEAP_TYPE_CUSTOM,
                                  .CPUPageProperty = D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
                                  .MemoryPoolPreference = D3D12_MEMORY_POOL_L0};
    D3D12_RESOURCE_DESC description = {D3D12_RESOURCE_DIMENSION_BUFFER, 0, bytes, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
                                       D3D12_TEXTURE_LAYOUT_ROW_MAJOR, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
    CHECK(ID3D12Device_CreateCommittedResource(device, &heap, D3D12_HEAP_FLAG_NONE, &description, D3D12_RESOURCE_STATE_COMMON,
                                               NULL, &IID_ID3D12Resource, (void **)&buffer->resource));
    memcpy(mapped(buffer), buffer->contents.words, 4 * length);
    ID3D12Resource_Unmap(buffer->resource, 0, NULL);

    if (buffer->letter == 'u') {
        D3D12_UNORDERED_ACCESS_VIEW_DESC view = {DXGI_FORMAT_R32_TYPELESS, D3D12_UAV_DIMENSION_BUFFER,
                                                 .Buffer = {.NumElements = length, .Flags = D3D12_BUFFER_UAV_FLAG_RAW}};
        ID3D12Device_CreateUnorderedAccessView(device, buffer->resource, NULL, &view, descriptor);
    } else if (buffer->letter == 't') {
        D3D12_SHADER_RESOURCE_VIEW_DESC view = {DXGI_FORMAT_R32_TYPELESS, D3D12_SRV_DIMENSION_BUFFER,
                                                D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
                                                .Buffer = {.NumElements = length, .Flags = D3D12_BUFFER_SRV_FLAG_RAW}};
        ID3D12Device_CreateShaderResourceView(device, buffer->resource, &view, descriptor);
    } else {
        D3D12_CONSTANT_BUFFER_VIEW_DESC view = {ID3D12Resource_GetGPUVirtualAddress(buffer->resource), bytes};
        ID3D12Device_CreateConstantBufferView(device, &view, descriptor);
    }
}

static void dispatch(const Request *request, ID3D12RootSignature *root, ID3D12PipelineState *pipeline, ID3D12DescriptorHeap *heap) {
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list;
    ID3D12Fence *fence;
    CHECK(ID3D12Device_CreateCommandAllocator(device, D3D12_COMMAND_LIST_TYPE_DIRECT, &IID_ID3D12CommandAllocator, (void **)&allocator));
    CHECK(ID3D12Device_CreateCommandList(device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator, pipeline,
                                         &IID_ID3D12GraphicsCommandList, (void **)&list));
    CHECK(ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&fence));
    ID3D12GraphicsCommandList_SetComputeRootSignature(list, root);
    ID3D12GraphicsCommandList_SetDescriptorHeaps(list, 1, &heap);
    if (request->count)
        ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(list, 0, ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap));
    ID3D12GraphicsCommandList_Dispatch(list, request->groups[0], request->groups[1], request->groups[2]);
    CHECK(ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&list);
    CHECK(ID3D12CommandQueue_Signal(queue, fence, 1));
    /* With no event, it waits. */
    CHECK(ID3D12Fence_SetEventOnCompletion(fence, 1, NULL));
    ID3D12Fence_Release(fence);
    ID3D12GraphicsCommandList_Release(list);
    ID3D12CommandAllocator_Release(allocator);
}

static void answer(Request *request) {
    ID3D12RootSignature *root = root_signature(request);
    ID3D12PipelineState *pipeline;
    D3D12_COMPUTE_PIPELINE_STATE_DESC state = {.pRootSignature = root, .CS = {request->code.words, 4 * request->code.length}};
    CHECK(ID3D12Device_CreateComputePipelineState(device, &state, &IID_ID3D12PipelineState, (void **)&pipeline));

    ID3D12DescriptorHeap *heap;
    D3D12_DESCRIPTOR_HEAP_DESC description = {D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, MOST_BUFFERS, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE, 0};
    CHECK(ID3D12Device_CreateDescriptorHeap(device, &description, &IID_ID3D12DescriptorHeap, (void **)&heap));
    D3D12_CPU_DESCRIPTOR_HANDLE descriptor = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);
    for (UINT i = 0; i < request->count; i++) {
        create_buffer(&request->buffers[i], descriptor);
        descriptor.ptr += ID3D12Device_GetDescriptorHandleIncrementSize(device, description.Type);
    }
    dispatch(request, root, pipeline, heap);

    printf("ran");
    for (Buffer *buffer = request->buffers; buffer < request->buffers + request->count; buffer++) {
        const UINT *words = mapped(buffer);
        for (UINT i = 0; buffer->is_result && i < buffer->contents.length; i++) printf(" %u", words[i]);
        ID3D12Resource_Release(buffer->resource);
        free(buffer->contents.words);
    }
    printf("\n");
    fflush(stdout);
    ID3D12DescriptorHeap_Release(heap);
    ID3D12PipelineState_Release(pipeline);
    ID3D12RootSignature_Release(root);
    free(request->code.words);
}

int main(void) {
    D3D12_COMMAND_QUEUE_DESC description = {.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
    CHECK(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
    CHECK(ID3D12Device_CreateCommandQueue(device, &description, &IID_ID3D12CommandQueue, (void **)&queue));
    for (;;) {
        Request request = read_request();
        answer(&request);
    }
}
